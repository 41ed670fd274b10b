interface Sample {
  readonly path: string;
  readonly text: string;
  /** Every section but plain text, in the order of the file. */
  readonly expected: readonly string[];
}

function sample(path: string, text: string, expected: string): Sample {
  return { path, text: text.slice(1), expected: expected.trim().split(/\n\s*/) };
}

/** The scan and the parser must agree on these. */
export const SAMPLES = [
  sample(
    'store.ts',
    `
// Copyright 2020 Example. Licensed under the MIT License.
import { a } from './a';
import b from './b';

/** Holds things. */
@injectable()
export class Store extends Base {
  async #load(
    key: string,
  ): Promise<void> {
    // SECURITY: the key is untrusted.
    check(key);
    const help = \`
function fake() {
\`;
  }
  clear = () => {};
}

export const add = (a: number) => a + 1;
export function wide(
  a,
  b,
  c,
  d,
  e,
  f,
) {}
`,
    `licence 1
     imports 2-3
     definition Store 5-18 header 7 doc 5
     definition #load 8-16 header 8-10
     text 11-12 safetyComment 11
     block 13-15 header 13
     definition clear 17 header 17
     definition add 20 header 20
     definition wide 21-28 header 21-28`,
  ),
  sample(
    'view.tsx',
    `
// The only view.

export default function View() {
  return <p>Don't {1}</p>;
}
interface Props {
  close(): void;
}
`,
    `comment 1
     definition View 3-5 header 3
     definition Props 6-8 header 6
     definition close 7 header 7`,
  ),
  sample(
    'app.test.js',
    `
const app = require('./app');
const tick = /\`/;
describe('the app', () => {
  it('starts', async () => {
    if (app) {
      go(\`a\`);
    } else {
      stop();
    }
  });
});
app.use = function (fn) {};
`,
    `imports 1
     definition tick 2 header 2
     definition the app 3-11 header 3
     definition starts 4-10 header 4
     block 5-6 header 5
     block 7-9 header 7
     definition use 12 header 12`,
  ),
  sample(
    'shapes.py',
    `
"""Shapes."""
import math

class Circle:
    @property
    def area(self):
        """The area.

def fake():
        """
        return math.pi

    # Not thread-safe.
    async def grow(
        self, by
    ):
        self.r += by
`,
    `comment 1
     imports 2
     definition Circle 4-17 header 4
     definition area 5-11 header 6 doc 7-10
     comment 7-10
     definition grow 13-17 header 14-16 doc 13 safetyComment 13`,
  ),
  sample(
    'tree.go',
    `
package tree

type Names map[string]int

// Walk visits all. Callers must hold the lock.
func (n *Node) Walk() {
walk: // outer
	for {
		continue walk
	}
}
`,
    `imports 1
     definition Names 3 header 3
     definition Walk 5-11 header 6 doc 5 safetyComment 5
     block 8-10 header 8`,
  ),
  sample(
    'stack.rs',
    `
use std::fmt;

/// A stack.
#[derive(Debug)]
pub struct Stack<'a>(&'a str);

impl<'a> Peek for Stack<'a> {
    fn peek<T>(&self) -> u8
    where
        T: Copy,
    {
        // SAFETY: never empty.
        unsafe { *self.0.as_ptr() }
    }
}
`,
    `imports 1
     definition Stack 3-5 header 5 doc 3
     definition Stack 7-15 header 7
     definition peek 8-14 header 8-11
     text 12-13 safetyComment 12`,
  ),
  sample(
    'Box.java',
    `
/*
 * Copyright (c) Example
 */
package demo;

public class Box<T> {
  /** Opens it. */
  @Override
  public List<T> open(int times)
      throws IOException {
    return items(times);
  }
}
`,
    `licence 1-3
     imports 4
     definition Box 6-13 header 6
     definition open 7-12 header 9-10 doc 7`,
  ),
  sample(
    'Cart.cs',
    `
using System;
namespace Shop
{
    public class Cart
    {
        public int Count { get; set; }
#if DEBUG
        /// <summary>Adds.</summary>
        [Obsolete]
        public void Add(int item)
        {
            Count++;
        }
#endif
    }
}
`,
    `imports 1
     definition Shop 2-16 header 2-3
     definition Cart 4-15 header 4-5
     definition Count 6 header 6
     definition Add 8-13 header 10-11 doc 8`,
  ),
  sample(
    'list.c',
    `
#include <stdio.h>
typedef struct node {
    int value;
} node_t;
int size(node_t *list);

static char *
name(int id)
{
#ifdef DEBUG
    log(id);
#endif
out:
    return 0;
}
`,
    `imports 1
     definition node_t 2-4 header 2
     definition size 5 header 5
     definition name 7-15 header 7-9`,
  ),
  sample(
    'queue.cpp',
    `
template <typename T>
class Queue {
public:
  T pop();
};

void Worker::run() const {
  work();
}
`,
    `definition Queue 1-5 header 2
     definition pop 4 header 4
     definition run 7-9 header 7`,
  ),
  sample(
    'user.rb',
    `
require 'json'
module Shop
  # Finds one.
  def self.find?(id)
    query <<~SQL
def fake
    SQL
  end
end
`,
    `imports 1
     definition Shop 2-9 header 2
     definition find? 3-8 header 4 doc 3
     block 5-7 header 5`,
  ),
  sample(
    'Page.php',
    `
<?php
namespace App\\Pages;
final class Page
{
    // Escaped against XSS.
    public function title(): string
    {
        return e($this->title);
    }
}
`,
    `imports 2
     definition Page 3-10 header 3-4
     definition title 5-9 header 6-7 doc 5 safetyComment 5`,
  ),
  sample(
    'bin/deploy',
    `
#!/usr/bin/env bash

# Prints help.
usage() {
  cat <<END
fake() {
END
}
case "$1" in
  -h) [[ $2 == a ]] && usage ;;
esac
`,
    `comment 1
     definition usage 3-8 header 4 doc 3
     block 5-7 header 5
     block 9-11 header 9`,
  ),
];
