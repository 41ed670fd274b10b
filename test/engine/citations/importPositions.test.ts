import { expect, test } from 'vitest';
import { importPositions } from '../../../src/engine/citations/importPositions';

test.each([
  ["import {\n  a,\n} from './x';\nrun(b);\nconst c = require('y');", ['a', './x', 'c', 'y']],
  ['from .a import (\n    b,\n)\nc = 1', ['a', 'b']],
  ['import (\n\t"x/y"\n)\nfunc f() {}', ['x/y']],
  ['pub use a::{b, c};\nmod d;\nfn e() {}', ['a', 'b', 'c', 'd']],
  ['#include "a/b.h"\nint c;', ['a/b.h']],
  ['using A.B;\nusing (var c = d) {}', ['A', 'B']],
])('%j', (text, expected) => {
  const lines = text.split('\n');
  const words = importPositions(text).map(
    ({ line, character }) => /^(?:[\w./]+(?=['"])|\w+)/.exec(lines[line].slice(character))?.[0],
  );
  expect(words).toEqual(expected);
});
