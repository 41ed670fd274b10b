import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import * as z from 'zod/mini';

const fileSchema = z.object({ version: z.literal(1), port: z.int().check(z.minimum(1), z.maximum(65_535)) });

/**
 * The port of the profile's first start, since a browser keeps keys and the selection for each port apart.
 * While that port is `taken`, another stands in and is not remembered.
 */
export async function choosePort(profile: string): Promise<{ port: number; taken?: number }> {
  const file = path.join(profile, 'port.json');
  const usual = await readFile(file, 'utf8')
    .then((text) => fileSchema.parse(JSON.parse(text)).port)
    .catch(() => undefined);
  if (usual !== undefined) {
    return tryPort(usual).then(
      (port) => ({ port }),
      async () => ({ port: await tryPort(0), taken: usual }),
    );
  }
  const port = await tryPort(0);
  await writeFile(file, JSON.stringify({ version: 1, port }));
  return { port };
}

/** Rejects if the port is in use. For 0, resolves to any free port. */
async function tryPort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
