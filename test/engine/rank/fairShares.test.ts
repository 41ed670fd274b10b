import { expect, test } from 'vitest';
import { blocksOf, item, pack, textOfTokens } from '../../support/packs';

const times = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join('');
const functions = (name: string) =>
  times(80, (n) => `def ${name}_${n}(value):\n    if value > ${n}:\n        return ${name}(value)\n\n`);
const others = Array.from({ length: 40 }, (_, n) => item(`src/other${n}.py`, functions('filler')));

async function kept(task: string, files: Record<string, string>) {
  const items = Object.entries(files).map(([path, text]) => item(path, text));
  const packed = await pack([...items, ...others], { budget: 4_000, task });
  return { ...packed, blocks: blocksOf(packed.text) };
}

test('each clause gets its share, and a changelog only its head', async () => {
  const { blocks, files } = await kept(
    'Add a --min-links option like --owner, and update the man page and changelog',
    {
      'src/links.py': functions('min_links_option'),
      'src/cli.py': `${functions('flag')}def parse_owner(text):\n    return text.split(":")\n`,
      'doc/tool.1': `.SH OPTIONS\n${times(200, (n) => `.TP\n.B \\-\\-flag${n}\nSets something.\n`)}.TP\n.B \\-\\-owner\nBy user.\n`,
      'CHANGELOG.md': `# Unreleased\n\n- Newest entry.\n\n${times(200, (n) => `# 1.${n}\n\n- Add an option for links; update the man page.\n\n`)}`,
    },
  );
  expect(blocks.get('src/cli.py')).toContain('def parse_owner');
  expect(blocks.get('src/links.py')).toContain('def min_links_option_');
  expect(blocks.get('doc/tool.1')).toContain('By user.');
  expect(blocks.get('CHANGELOG.md')).toMatch(/^# Unreleased\n\n- Newest entry/);
  expect(files.find(({ path }) => path === 'CHANGELOG.md')?.keptTokens).toBeLessThan(500);
});

test('a question gets the definition that its best match uses', async () => {
  const { blocks } = await kept('How does the app choose which router to use?', {
    'src/app.py': `def choose_router(app):\n    return SmartRouter(app)\n\n${functions('app_router')}`,
    'src/smart.py': 'class SmartRouter:\n    def match(self, path):\n        return 90417\n',
  });
  expect(blocks.get('src/smart.py')).toContain('class SmartRouter');
});

test('"cleaned up" finds cleanup', async () => {
  const { text } = await kept('How is it cleaned up?', {
    'src/a.py': `${functions('step')}def cleanup():\n    return 90417\n`,
  });
  expect(text).toContain('90417');
});

test('a long task is charged once, and only its start is repeated', async () => {
  const task = `The total is wrong\n${textOfTokens(4_200)}`;
  const { text, problem } = await pack(others, { budget: 8_000, task });
  expect(problem).toBeUndefined();
  expect(text).toContain(task);
  expect(text).toMatch(/<task>\nThe total is wrong\n\[The whole task is at the top\.\]\n<\/task>\n$/);
});
