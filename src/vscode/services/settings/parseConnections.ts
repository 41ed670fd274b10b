import * as z from 'zod/mini';
import { LIMIT_FIELDS, type Limits, limitsFitWindow } from '../../../engine/budget/customModels';
import { entryOf, parseList } from '../../../engine/model/listSetting';
import { isOneLine, oneLine } from '../../../engine/model/validation';
import { APIS, type Connection, parseServerUrl } from '../../../providers/connection';

export interface ModelEntry extends Limits {
  readonly id: string;
}

/** One entry of `contextFit.connections`. */
export interface ConnectionEntry extends Pick<Connection, 'api' | 'url'> {
  readonly name: string;
  readonly models: readonly ModelEntry[];
}

/** The ids of the editor's own models start with this, so no connection can have it as its name. */
export const EDITOR_NAME = 'vscode';
export const ADDRESS_RULE = 'an HTTP or HTTPS address with no user name, password or query';

const example = '{ "name": "local", "api": "openai", "url": "http://localhost:8080/v1", "models": [] }';

// No message quotes a bad name, api or url: any of them may be an address with a key in it.
const entry = entryOf(
  {
    name: z.string('must be one line of text without a slash').check(
      z.refine((name) => isOneLine(name) && !name.includes('/')),
      z.trim(),
      z.refine(
        (name) => name.toLowerCase() !== EDITOR_NAME,
        `cannot be "${EDITOR_NAME}", which is for the editor's own models`,
      ),
    ),
    api: z.enum(APIS, `must be one of ${APIS.join(', ')}`),
    url: z.string(`must be ${ADDRESS_RULE}`).check(
      z.overwrite((url) => addressOf(url) ?? ''),
      z.minLength(1),
    ),
    models: z._default(
      z
        .array(
          entryOf({ id: oneLine, ...LIMIT_FIELDS }, '{ "id": "my-model" }').check(limitsFitWindow),
          'must be a list like [{ "id": "my-model" }]',
        )
        .check(z.superRefine(refuseRepeatedIds)),
      [],
    ),
  },
  example,
  (fields) =>
    fields.some((field) => /key|token/i.test(field))
      ? 'a key does not belong in settings; remove it, and give it to Connect a Model'
      : undefined,
);

/** Each bad entry is left out, with one line that says why. */
export function parseConnections(value: unknown): { connections: ConnectionEntry[]; problems: string[] } {
  const { entries, problems } = parseList('contextFit.connections', value, {
    entry,
    idField: 'name',
    example,
  });
  return { connections: entries, problems };
}

/** The address in its normal form, under which its key is stored. Undefined if it breaks `ADDRESS_RULE`. */
export function addressOf(text: string): string | undefined {
  const url = parseServerUrl(text);
  return url && !url.search ? url.origin + url.pathname.replace(/\/+$/, '') : undefined;
}

function refuseRepeatedIds(models: readonly ModelEntry[], context: z.core.$RefinementCtx): void {
  const ids = models.map(({ id }) => id);
  const index = ids.findIndex((id, at) => ids.indexOf(id) < at);
  if (index >= 0)
    context.addIssue({ code: 'custom', path: [index, 'id'], message: 'is that of an earlier model' });
}
