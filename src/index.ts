// The library: `import { pack } from 'context-fit'`. Its types are in node/library/api.ts.
import { DISK_WRITER } from './node/edits/writeAll';
import { createLibrary } from './node/library/library';
import { LocalPacker } from './node/packer/localPacker';
import { DISK } from './node/platform/disk';

export const { pack, count, applyEdits, progressiveTax } = createLibrary({
  writer: DISK_WRITER,
  withPacker(work) {
    const packer = new LocalPacker({ fileSystem: DISK, assets: __dirname });
    return work(packer).finally(() => packer.flush());
  },
});
