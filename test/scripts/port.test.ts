import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { choosePort } from '../../scripts/editor/port';
import { folderWith } from '../support/folders';

test('a profile keeps its port, also after a start that found it taken', async () => {
  const profile = folderWith();
  const { port } = await choosePort(profile);
  expect(await choosePort(profile)).toEqual({ port });

  const squatter = createServer().listen(port, '127.0.0.1');
  await once(squatter, 'listening');
  const meanwhile = await choosePort(profile);
  await once(squatter.close(), 'close');
  expect(meanwhile.taken).toBe(port);
  expect(meanwhile.port).not.toBe(port);
  expect(await choosePort(profile)).toEqual({ port });
});

test.each(['', '{"version":1,"port":70000}'])('the damaged record %j is replaced', async (text) => {
  const profile = folderWith({ 'port.json': text });
  const { port } = await choosePort(profile);
  expect(await choosePort(profile)).toEqual({ port });
});
