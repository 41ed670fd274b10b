const HEADER_BYTES = 12;
/** File times, mode, size and so on, then a SHA-1 hash. */
const BYTES_BEFORE_FLAGS = 60;
const EXTENDED_FLAG = 0x4000;
const NAME_LENGTH_MASK = 0xfff;

/** The paths in an index of version 2 to 4 (gitformat-index). Throws on anything else, such as SHA-256 hashes. */
export function pathsInIndex(bytes: Uint8Array): string[] {
  const index = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = index.readUInt32BE(4);
  if (index.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4)
    throw new Error('Not a git index.');

  const paths: string[] = [];
  let name = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = HEADER_BYTES; left > 0; left--) {
    const flags = index.readUInt16BE(start + BYTES_BEFORE_FLAGS);
    let at = start + BYTES_BEFORE_FLAGS + (flags & EXTENDED_FLAG ? 4 : 2);
    let dropped = name.length;
    if (version === 4) {
      // A name is the one before it, less so many bytes, plus its own end.
      dropped = index.readUInt8(at) & 0x7f;
      while (index.readUInt8(at++) & 0x80) dropped = (dropped + 1) * 0x80 + (index.readUInt8(at) & 0x7f);
    }
    const end = index.indexOf(0, at);
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(at, end)]);
    if (end < 0 || Math.min(name.length, NAME_LENGTH_MASK) !== (flags & NAME_LENGTH_MASK)) {
      throw new Error('A damaged or unknown kind of git index.');
    }
    paths.push(name.toString());
    start = version === 4 ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}
