import type { Project, Texts } from '../../engine/edits/project';
import type { ChangedFile, Commit } from './commits';
import { patch, unifiedDiff } from './diffs';
import { withGaps } from './gaps';
import { searchReplace } from './searchReplace';
import { fromCutPack, wholeFile } from './wholeFiles';
import { fenced, type Pick } from './writing';

export interface Form {
  /** The share of answers that must give the exact result. */
  required: number;
  /** Sends the project, and gives the answer's blocks. Undefined if the form cannot express the commit. */
  write(
    commit: Commit,
    project: Project,
    pick: Pick,
  ): Promise<{ parts: string[]; expected: Texts } | undefined>;
}

export const FORMS: Record<string, Form> = {
  'search-replace': inPlace(0.99, (file, pick) => searchReplace(file, pick, false)),
  'search-replace-indentation': inPlace(0.95, (file, pick) => searchReplace(file, pick, true)),
  'diff-wrong-numbers': ofWholePack(0.95, (files, pick) => diffs(files, pick, 'wrong')),
  'diff-no-numbers': ofWholePack(0.95, (files, pick) => diffs(files, pick, 'missing')),
  'begin-patch': ofWholePack(0.95, (files, pick) => {
    const lines = ['*** Begin Patch', ...files.flatMap((file) => patch(file, pick)), '*** End Patch'];
    return [pick(fenced(lines), fenced(lines, 'diff'), lines.join('\n'))];
  }),
  whole: inPlace(0.95, wholeFile),
  cut: ofCutPack({ lineNumbers: false, hasRecord: true }),
  'cut-no-record': ofCutPack({ lineNumbers: false, hasRecord: false }),
  'cut-numbered': ofCutPack({ lineNumbers: true, hasRecord: true }),
  'cut-numbered-no-record': ofCutPack({ lineNumbers: true, hasRecord: false }),
  gaps: inPlace(0.75, (file, pick) => withGaps(file, pick, 3)),
};

function diffs(files: ChangedFile[], pick: Pick, numbers: 'wrong' | 'missing'): string[] {
  const each = files.map((file) => unifiedDiff(file, pick, numbers));
  return pick(each, [each.flat()]).map((lines) => fenced(lines, 'diff'));
}

/** A form that can neither delete a file nor move one. */
function inPlace(required: number, write: (file: ChangedFile, pick: Pick) => string): Form {
  return ofWholePack(required, (files, pick) =>
    files.every(({ from, to }) => to && (from ?? to) === to)
      ? files.map((file) => write(file, pick))
      : undefined,
  );
}

function ofWholePack(
  required: number,
  write: (files: ChangedFile[], pick: Pick) => string[] | undefined,
): Form {
  return {
    required,
    async write({ files }, project, pick) {
      const parts = write(files, pick);
      await project.send();
      const expected = Object.fromEntries(files.flatMap(({ to, after }) => (to ? [[to, after]] : [])));
      return parts && { parts, expected };
    },
  };
}

function ofCutPack({ lineNumbers, hasRecord }: { lineNumbers: boolean; hasRecord: boolean }): Form {
  return {
    required: 0.95,
    async write(commit, project, pick) {
      const written = await fromCutPack(commit, project, pick, lineNumbers);
      if (!hasRecord) project.forget();
      return written;
    },
  };
}
