import * as vscode from 'vscode';
import type { Repository } from '../../../node/platform/repository';
import { baseBranches } from '../../../node/sources/git/branches';
import type { GitScope } from '../../../node/sources/git/scope';
import { separator, showUntilClosed } from '../../services/ui/quickPicks';
import { withoutIcons } from '../../services/ui/wording';

interface Item extends vscode.QuickPickItem {
  readonly scope?: GitScope;
}

const UNCOMMITTED: readonly Item[] = [
  { label: 'Uncommitted', description: 'staged or not, with new files', scope: { of: 'working' } },
  { label: 'Staged', description: 'what the next commit holds', scope: { of: 'staged' } },
  separator('since'),
];

export async function askForScope(title: string, repository: Repository): Promise<GitScope | undefined> {
  const items = [...UNCOMMITTED, ...(await branchItems(repository))];
  return ask(title, 'Which changes? For those since a tag or a commit, type it', items);
}

/** The likely base comes first, so that Enter accepts it. */
export async function askForBase(title: string, repository: Repository): Promise<GitScope | undefined> {
  return ask(
    title,
    'Against which branch? You can also type a tag or a commit',
    await branchItems(repository),
  );
}

async function branchItems(repository: Repository): Promise<Item[]> {
  return (await baseBranches(repository)).map(({ name, age, isDefault }) =>
    since(name, isDefault ? `default branch, ${age}` : age),
  );
}

function since(ref: string, description: string): Item {
  const iconPath = new vscode.ThemeIcon('git-branch');
  return { label: withoutIcons(ref), description, iconPath, scope: { of: 'since', ref } };
}

function ask(title: string, placeholder: string, items: readonly Item[]): Promise<GitScope | undefined> {
  const pick = Object.assign(vscode.window.createQuickPick<Item>(), { title, placeholder, items });
  pick.onDidChangeValue((value) => {
    const ref = value.trim();
    // The typed ref is offered only if no item matches. It would rank first, and Enter would choose it over the
    // branch whose name is half typed.
    const isListed = items.some(
      ({ label, scope }) => scope && label.toLowerCase().includes(ref.toLowerCase()),
    );
    if (!isListed) pick.items = [{ ...since(ref, 'as typed'), alwaysShow: true }, ...items];
    else if (pick.items.length > items.length) pick.items = items;
  });
  return showUntilClosed(pick, () => {
    const ref = pick.value.trim();
    return pick.selectedItems[0]?.scope ?? (ref === '' ? undefined : ({ of: 'since', ref } as const));
  });
}
