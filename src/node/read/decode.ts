/** The text of a file, or undefined if it is binary. */
export function decode(bytes: Uint8Array): string | undefined {
  return bytes.includes(0) ? undefined : new TextDecoder().decode(bytes);
}
