import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../support/folders';
import { cli } from '../support/product';

const WORKS = '/bin/cat > "$CLIPBOARD"';

/** Packs with these shell scripts as the only programs on PATH. */
function copy(programs: Record<string, string>, args: string[] = [], display = ':test') {
  const scripts = Object.entries(programs).map(([name, script]) => [name, `#!/bin/sh\n${script}\n`] as const);
  const bin = folderWith({ ...Object.fromEntries(scripts), clipboard: 'before' });
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
  const root = folderWith({ 'a.txt': 'Größe 日本語\n' });
  const CLIPBOARD = join(bin, 'clipboard');
  const env = {
    ...process.env,
    PATH: bin,
    CLIPBOARD,
    DISPLAY: display,
    WAYLAND_DISPLAY: '',
    WSL_DISTRO_NAME: '',
  };
  const run = cli(root, ['pack', 'a.txt', '--copy', ...args], { env });
  const pack = cli(root, ['pack', 'a.txt']).out;
  return { ...run, root, pack, clipboard: readFileSync(CLIPBOARD, 'utf8') };
}

describe.runIf(process.platform === 'linux')('--copy', () => {
  test('puts the pack on the clipboard in place of standard output', () => {
    const { code, out, err, clipboard, pack } = copy({ xclip: WORKS });
    expect({ code, out, clipboard }).toEqual({ code: 0, out: '', clipboard: pack });
    expect(err).toContain('Copied to the clipboard.');
  });

  test('tries the next program, and writes -o too', () => {
    const { root, clipboard, pack } = copy({ xclip: 'exit 1', xsel: WORKS }, ['-o', 'out.xml']);
    expect([clipboard, readFileSync(join(root, 'out.xml'), 'utf8')]).toEqual([pack, pack]);
  });

  test.each([
    [{ xclip: WORKS }, '', 'there is no display'],
    [{}, ':test', 'it needs xclip or xsel on PATH'],
    [{ xclip: 'echo "Cannot open display" >&2; exit 1' }, ':test', 'xclip failed (Cannot open display)'],
  ])('says why it cannot, and loses nothing: %#', (programs, display, cause) => {
    const { code, out, err, clipboard, pack } = copy(programs, [], display);
    expect({ code, out, clipboard }).toEqual({ code: 1, out: pack, clipboard: 'before' });
    expect(err).toContain(`Cannot copy to the clipboard: ${cause}`);
    expect(err).toContain('The pack was written to standard output.');
  });

  test('does not go with --split', () => {
    expect(copy({ xclip: WORKS }, ['--split', '1k', '-o', 'out.xml']).code).toBe(2);
  });
});
