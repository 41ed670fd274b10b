// Names and arguments are a public contract. The words are few because a chat pays for them in every request.

export interface Property {
  readonly type: 'string' | 'integer' | 'array';
  readonly items?: { readonly type: 'string' };
  readonly description?: string;
}

export interface ToolDefinition {
  readonly title: string;
  readonly description: string;
  readonly properties: Readonly<Record<string, Property>>;
  readonly required?: readonly string[];
}

const TEXT = { type: 'string' } as const;
const NUMBER = { type: 'integer' } as const;

export const TOOLS = {
  search: {
    title: 'Search Files',
    description:
      'Find workspace code by words, an exact string or a file name. Gives path:line, range and snippet, best first.',
    properties: {
      query: TEXT,
      path: { ...TEXT, description: 'Only in this folder or file' },
      offset: NUMBER,
    },
    required: ['query'],
  },
  outline: {
    title: 'Outline a File or Folder',
    description: "List a file's symbols with their lines, or a folder's files. Default: the workspace.",
    properties: { path: TEXT, offset: NUMBER },
  },
  read: {
    title: 'Read a File',
    description: 'Read a workspace file, a range of its lines or one symbol, with line numbers.',
    properties: {
      path: TEXT,
      startLine: NUMBER,
      endLine: NUMBER,
      symbol: { ...TEXT, description: 'name or Class.method' },
      budget: { ...NUMBER, description: 'Most tokens' },
      offset: NUMBER,
    },
    required: ['path'],
  },
  diff: {
    title: 'Show Changes',
    description: "List the files changed since a git commit, or with path, show one file's diff.",
    properties: { path: TEXT, ref: { ...TEXT, description: 'Default: HEAD' }, offset: NUMBER },
  },
  pack: {
    title: 'Pack Files for a Task',
    description:
      'Fit many workspace files into a token budget: a map, the code that the task needs, and the gist of the rest, with every cut marked. A good first call in unfamiliar code.',
    properties: {
      paths: { type: 'array', items: TEXT, description: 'Files and folders. Default: the workspace' },
      task: { ...TEXT, description: 'The question or goal' },
      budget: { ...NUMBER, description: 'Most tokens of the whole pack. Default: 8000' },
      offset: NUMBER,
    },
  },
} as const satisfies Record<string, ToolDefinition>;

export type ToolName = keyof typeof TOOLS;

/** Our own chat has no use for `pack`: its context is one. */
export const CHAT_TOOLS: readonly ToolName[] = ['search', 'outline', 'read', 'diff'];
export const AGENT_TOOLS: readonly ToolName[] = [...CHAT_TOOLS, 'pack'];

export interface ToolListing {
  readonly name: ToolName;
  readonly description: string;
  readonly inputSchema: { readonly type: 'object' } & Pick<ToolDefinition, 'properties' | 'required'>;
}

export function listingOf(name: ToolName): ToolListing {
  const { description, properties, required }: ToolDefinition = TOOLS[name];
  return { name, description, inputSchema: { type: 'object', properties, ...(required && { required }) } };
}

/** In VS Code, the tools of all extensions share one space of names. */
export function editorName(name: ToolName): string {
  return `contextFit_${name}`;
}
