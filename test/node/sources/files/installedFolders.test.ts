import { expect, test } from 'vitest';
import { folderWith } from '../../../support/folders';
import { outcomes } from '../../../support/product';

const FILES = {
  'py311/pyvenv.cfg': 'home = /usr/bin\n',
  'py311/bin/activate': 'x\n',
  'envs/ml/conda-meta/history': 'x\n',
  'infra/.terraform/modules/a.tf': 'x\n',
  'ios/Pods/Manifest.lock': 'x\n',
  'api/vendor/modules.txt': 'x\n',
  'target/CACHEDIR.TAG': 'x\n',
  'env/settings.py': 'x\n',
  'shop/vendor/models.py': 'x\n',
};

test('a folder that a tool filled is skipped by what it holds, and one of the same name is not', async () => {
  expect(await outcomes(folderWith(FILES))).toEqual({
    'py311/': 'dependencies',
    'envs/ml/': 'dependencies',
    'infra/.terraform/': 'dependencies',
    'ios/Pods/': 'dependencies',
    'api/vendor/': 'dependencies',
    'target/': 'generated',
    'env/settings.py': 'packed',
    'shop/vendor/models.py': 'packed',
  });
});

test('picked by name, it is packed', async () => {
  expect(await outcomes(folderWith(FILES), { picks: ['py311'] })).toEqual({
    'py311/pyvenv.cfg': 'packed',
    'py311/bin/activate': 'packed',
  });
});
