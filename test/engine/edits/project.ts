import { resolve } from 'node:path';
import { URI } from 'vscode-uri';
import { DEFAULT_SETTINGS, type FitSettings } from '../../../src/engine/model/options';
import { childUri } from '../../../src/engine/model/uris';
import { EMPTY_RECORD, withApplied, withPack } from '../../../src/engine/sent/record';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import type { Entry, FileSystem } from '../../../src/node/platform/fileSystem';
import { ROOT } from '../../bench/recall/git';
import { TOKENIZER, WHOLE_TREE } from '../../bench/recall/measure';

export type Texts = Record<string, string>;

/** Files in memory, which are packed and edited by the product's own pipeline. */
export class Project implements FileSystem {
  readonly files: Texts;
  private record = EMPTY_RECORD;
  private readonly packer = new LocalPacker({
    fileSystem: this,
    assets: resolve(__dirname, '../../../dist'),
  });

  constructor(files: Texts) {
    this.files = { ...files };
  }

  /** Packs every file, and records the pack as sent. */
  async send(settings: Partial<FitSettings> = {}) {
    const packed = await this.packer.pack({
      ...WHOLE_TREE,
      settings: { ...DEFAULT_SETTINGS, tokenizer: TOKENIZER, budget: 10_000_000, ...settings },
    });
    if (packed.sent) this.record = withPack(this.record, packed.sent, 'copy');
    return packed;
  }

  /** Makes every change that is not refused, as a user who accepts them file by file would. */
  async apply(answer: string) {
    const plan = await this.packer.planEdits({ ...WHOLE_TREE, answer, sent: this.record });
    for (const { uri, after } of plan.changes.flatMap(({ writes }) => writes)) {
      if (after) this.files[pathOf(uri)] = Buffer.from(after).toString();
      else delete this.files[pathOf(uri)];
    }
    this.record = withApplied(
      this.record,
      plan.changes.map(({ applied }) => applied),
    );
    return plan;
  }

  /** Drops the record of what was sent and applied. */
  forget() {
    this.record = EMPTY_RECORD;
  }

  async stat(uri: string) {
    const text = this.files[pathOf(uri)];
    if (text !== undefined) return { kind: 'file' as const, size: Buffer.byteLength(text), stamp: text };
    await this.list(uri);
    return { kind: 'folder' as const, size: 0, stamp: '' };
  }

  async list(uri: string) {
    const entries = new Map<string, Entry>();
    for (const path of Object.keys(this.files)) {
      const names = path.split('/');
      const depth = names.findIndex((_, at) => names.slice(0, at).reduce(childUri, ROOT) === uri);
      if (depth >= 0)
        entries.set(names[depth], { name: names[depth], kind: depth < names.length - 1 ? 'folder' : 'file' });
    }
    return entries.size > 0 || uri === ROOT ? [...entries.values()] : missing(uri);
  }

  async read(uri: string) {
    return Buffer.from(this.files[pathOf(uri)] ?? missing(uri));
  }
}

function pathOf(uri: string): string {
  return URI.parse(uri).path.split('/').slice(2).join('/');
}

function missing(uri: string): never {
  throw Object.assign(new Error(`${uri} is not in the project`), { code: 'ENOENT' });
}
