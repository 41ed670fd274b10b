import { describe, expect, test } from 'vitest';
import { DIGITS, fakeCharacters as any } from '../../../support/secrets';
import { redacted } from './check';

const hex = (length: number, seed = 0) => any(length, seed, `${DIGITS}abcdef`);
const base64 = (text: string) => Buffer.from(text).toString('base64');

async function expectHidden(file: string, around: string, value: string) {
  const result = await redacted(
    around.replaceAll('§', () => value),
    file,
  );
  expect(result.replace(/\[REDACTED: [^\]]+\]/g, '§'), value).toBe(around);
}

/** Places where even a word is a password. */
const CERTAIN = [
  ['a.json', '{"db": {"password": "§", "port": 1}}'],
  ['a.json', '{"Shop": "Server=db;User Id=app;Password=§;Encrypt=true"}'],
  ['a.json', '[{"name": "DB_PASSWORD", "value": "§"}]'],
  ['a.json', '[{"name":"DB_PASSWORD","value":"§"}]'],
  ['a.json', '{"apiVersion":"v1","data":{"url":"§"},"kind":"Secret"}'],
  ['a.json', '{"adminPassword": {\n  "value": "§"\n}}'],
  ['a.json', '{"adminPassword": {"type": "securestring", "defaultValue": "§"}}'],
  ['a.json', '[{"ParameterKey": "DBPassword", "ParameterValue": "§"}]'],
  ['a.yml', 'DBPassword:\n  Type: String\n  NoEcho: true\n  Default: §\n'],
  ['a.yml', 'password: !!str §'],
  ['a.xml', '<meta-data android:name="com.shop.API_KEY" android:value="§"/>'],
  ['App.config', '<setting name="ApiKey" serializeAs="String">\n  <value>§</value>'],
  ['a.py', 'password = f"§"'],
  ['a.sh', "PASSWORD=$'§'"],
  ['a.cs', 'public string ApiKey { get; set; } = "§";'],
  ['a.rs', 'const PASSWORD: &str = r#"§"#;'],
  ['a.yml', 'environment:\n  POSTGRES_PASSWORD: §\n  POSTGRES_USER: app'],
  ['a.yml', 'environment:\n  - DB_PASS=§ # live'],
  ['a.yml', 'db: {user: app, password: §}'],
  ['a.yml', 'password: >-\n  §\nport: 1'],
  ['a.yml', 'env:\n  - name: API_KEY\n    value: §\n'],
  ['a.yml', 'password: ${DB_PASSWORD:-§}'],
  ['a.yml', 'kind: Secret\nstringData:\n  url: §\n  b: "§"\n---\nkind: ConfigMap\ndata:\n  mode: fast\n'],
  ['a.toml', "client_secret = '§'"],
  ['a.properties', 'mail.smtp.password=§\nmail.port=587'],
  ['a.ini', '[db]\npasswd = §'],
  ['a.xml', '<db user="app" password="§"/>'],
  ['pom.xml', '<password>§</password>'],
  ['web.config', '<add key="SmtpPassword" value="§" />'],
  ['Info.plist', '<key>ApiKey</key>\n<string>§</string>'],
  ['a.tfvars', 'db_password = "§"'],
  ['a.tf', 'variable "db_password" {\n  type = string\n  default = "§"\n}'],
  ['Dockerfile', 'ENV DB_PASSWORD §\nARG ADMIN_PASSWORD=§'],
  ['a.sh', 'PGPASSWORD=§ psql -h db'],
  ['a.sh', 'mysql -u app -p§ shop; curl -u me:§ https://a.test'],
  ['a.ps1', '$env:API_TOKEN = "§"\n$p = ConvertTo-SecureString "§" -AsPlainText'],
  ['a.bat', 'set DB_PASSWORD=§\nset "API_KEY=§"'],
  ['a.py', 'connect(host="db", password="§")\nSECRET_KEY: str = b"§"\nconfig["PASSWORD"] = \'§\''],
  ['a.ts', "const apiKey: string = '§';\nconnect({ password: `§` });"],
  ['a.go', 'dbPassword := "§"\nvar apiKey string = "§"\nopen("app:§@tcp(db)/shop")'],
  ['a.rs', 'const PASSWORD: &str = "§";'],
  ['a.php', "define('DB_PASSWORD', '§');\n['password' => '§']"],
  ['a.c', '#define WIFI_PASSWORD "§"\nchar password[] = "§";'],
  ['a.java', 'String url = "jdbc:mysql://db/shop?user=app&password=§&ssl=1";'],
  ['a.sql', "CREATE USER app IDENTIFIED BY '§';"],
  ['a.sh', 'redis-cli -h db -a § ping\necho "§" | docker login -u ci --password-stdin'],
  ['wpa_supplicant.conf', 'network={\n  psk="§"\n}'],
  ['a.json', '[{"value": "§", "name": "DB_PASSWORD"}]'],
  ['a.yaml', 'env:\n  - value: §\n    name: API_TOKEN\n'],
  ['a.toml', "password = '''\n§\n'''"],
  ['a.h', '#define DB_PASSWORD \\\n  "§"'],
  ['a.log', 'body="{\\"password\\":\\"§\\"}"'],
  ['.netrc', 'machine a.test login ci password §\n'],
  ['.pgpass', 'db:5432:*:app:§\n'],
  ['.pypirc', '[pypi]\nusername = me\npassword = §\n'],
  ['a.tfstate', '{"result": "§"}, {"value": "§", "type": "string", "sensitive": true}'],
];

/** Places where a word may be something else. */
const GENERATED_ONLY = [
  ['a.js', 'const secret = process.env.JWT_SECRET || "§";\nlogin({ token: "§" });'],
  ['a.py', 'os.environ.get("DB_PASSWORD", "§")'],
  ['A.java', 'source.setPassword("§");'],
  ['a.sh', 'deploy --token § --stage prod\nexport GITEA_TOKEN=§'],
  ['a.ps1', 'Connect-Db -Password "§"'],
  ['a.sql', "ALTER ROLE app WITH PASSWORD '§';"],
  ['redis.conf', 'requirepass §'],
  ['config', 'users:\n- user:\n    token: §\n    client-key-data: §'],
  ['config.json', '{"auths": {"a.test": {"auth": "§"}}}'],
  ['', '> Authorization: Bearer §\n> X-Api-Key: §\nINFO login user=me password=§ ok'],
  ['a.js', "fetch(url, { headers: { Authorization: 'Basic §' } });"],
  ['a.xml', '<property value="§" name="password"/>\n<Password>\n  §\n</Password>'],
  ['a.yml', 'passwords:\n  - §\n'],
  ['a.ts', 'const apiKey: string = process.env.K ?? "§";'],
  ['a.py', 'connect(password=args.p or "§")'],
  ['a.rb', "ENV.fetch('SECRET_KEY_BASE') { '§' }"],
  ['a.json', '{"apiKeys": ["§"]}'],
  ['a.rs', 'let api_key = String::from("§");\nLogin { password: Some("§".into()) }'],
  ['a.go', 'Password: aws.String("§"),'],
  ['a.js', 'const secret = new TextEncoder().encode("§");'],
  ['a.cpp', 'std::string password{"§"};'],
  ['a.md', '**Password:** `§`'],
  ['a.jsx', '<Map apiKey={"§"} />'],
  ['A.java', 'DriverManager.getConnection(url, "app", "§");'],
  ['a.md', 'Set `API_TOKEN=§` first.'],
];

test.each(CERTAIN)('%s hides any literal in %j', async (file, around) => {
  for (const value of ['sunflower', 'Summer2024!', `${any(9)}7${any(8)}`, hex(32)])
    await expectHidden(file, around, value);
});

test.each(GENERATED_ONLY)('%s hides a generated value in %j', async (file, around) => {
  for (let seed = 0; seed < 20; seed++)
    for (const value of [`${any(9, seed)}7${any(8, seed)}`, hex(40, seed), base64(`me:${any(20, seed)}`)])
      await expectHidden(file, around, value);
});

test.each([
  ['a.json', '{"apiKeys": ["§", "none", "§",\n  "§"], "build": "x7Kq2mVb9Lw4"}'],
  ['a.py', "PASSWORDS = [\n    '§',\n    '§',\n]"],
  ['a.yml', 'api_keys:\n  - §\n  - "§"\n  - §\nbuilds:\n  - x7Kq2mVb9Lw4\n'],
])('%s hides every entry of the list in %j', async (file, around) => {
  let seed = 0;
  const text = around.replaceAll('§', () => `${any(9, ++seed)}7${any(8, seed)}`);
  expect((await redacted(text, file)).replace(/\[REDACTED: [^\]]+\]/g, '§')).toBe(around);
});

test('a password may hold any punctuation, or spaces', async () => {
  for (let seed = 0; seed < 300; seed++) {
    const value = `${any(2, seed)}${any(12, seed, 'abcXYZ0189!#$%&()*+,-./:;<=>?@^_~')}7q`;
    await expectHidden('a.json', '{"password": "§"}', value);
    await expectHidden('a.yml', 'password: §\n', value);
  }
  await expectHidden('a.yml', 'passphrase: §', 'purple monkey kettle ladder');
  await expectHidden('a.json', '{"apiKey": "§"}', any(3000));
});

test.each([
  [
    base64(JSON.stringify({ alg: 'HS256' })),
    base64(JSON.stringify({ sub: any(8) })).replaceAll('=', ''),
    any(43),
  ].join('.'),
  `AIza${any(35)}`,
  `GOCSPX-${any(28)}`,
  `sk_live_${any(24)}`,
  `whsec_${any(32)}`,
  `sk-or-v1-${hex(64)}`,
  `sk-${hex(32)}`,
  `sk-proj-${any(100)}`,
  `xai-${any(80)}`,
  `dop_v1_${hex(64)}`,
])('a key is known by its shape: %#', (key) => expectHidden('a.py', 'client = make("§")', key));

describe('harmless text stays', () => {
  test.each([
    ['a.ts', 'interface A { password: string; token?: Token2; apiKey: ApiKey | undefined }'],
    ['a.ts', 'const token = sha256Digest; secret = user.secret2; password = await read(1); token = t1!;'],
    ['a.ts', `const TOKEN_CHARS = "${any(62)}", tokens = "abcdefghijklmnopqrstuvwxyz0123456789";`],
    [
      'a.ts',
      "const PASSWORD = 'password', ACCESS_TOKEN = 'access_token', API_KEY = 'OPENAI_KEY', token = 'identifier';",
    ],
    [
      'a.ts',
      "fetch(a, { credentials: 'same-origin' }); pick('password', 'email'); url = '?password=' + a + '&b=1';",
    ],
    ['a.ts', 'headers.Authorization = `Bearer ${token}`; // Bearer authentication'],
    ['a.py', 'connect(password=password, token=args.token, secret=os.environ["SECRET"])\npassword = "%s"'],
    ['a.js', "if (key === 'dangerouslySetInnerHTML') hashPassword('sha256'); // `x-api-key` or `sha256Key`"],
    ['a.js', "token = next.type || 'identifier'; secrets = ['db-login', 'smtp']; apiKey = a.b ?? 'not-set';"],
    ['a.json', '{"password": {\n  "description": "To sign in"\n}, "auth-token": {"version": "6.0.0"}}'],
    ['a.rb', "{ api_key: { 'source' => 'vault' } }"],
    ['bun.lock', '"registry-auth-token": ["registry-auth-token@5.0.3", "", {}]'],
    ['a.py', '# Do not pass min_weight=0\npassword = form.get("password12")\ntoken = f"{kind}-v2"'],
    ['a.js', "form = { password: { value: '', label: 'enter' }, token: { defaultValue: 'none' } };"],
    ['action.yml', 'token:\n  required: false\n  default: ${{ github.token }}'],
    ['.env', 'HELP=https://a.test/docs#sign-in'],
    [
      'netrc.py',
      "login = account = password = ''\nget_token('499b84ac-1321/.default')\nkey = {salt:r},f(8*2)",
    ],
    ['a.md', '[Refresh Token Grant](https://oauth.net/2/grant-types/)'],
    [
      'de.json',
      '{"password": "Passwort", "newPassword": "Neues Passwort eingeben", "oldPassword": "密码密码"}',
    ],
    ['package.json', '{"jsonwebtoken": "^9.0.2", "passport": "0.7.0", "generate-password": "1.7.1"}'],
    [
      'a.yml',
      'password: ${{ secrets.PASS }}\ntoken: $TOKEN\nsecret: app-config\nexistingSecret: db-creds\napi_key: !Ref Key',
    ],
    [
      'a.yml',
      'POSTGRES_PASSWORD: postgres\nid-token: write\npassword_file: /run/secrets/db\npassword:\n  type: string',
    ],
    ['a.yml', `uses: docker://alpine:3.19@sha256:${hex(64)}\ncache_key: ${hex(40)}\npublicKey: ${any(44)}`],
    ['a.json', `{"password": "$2b$10$${any(53)}", "passwordHash": "${hex(64)}", "apiKey": "your-api-key"}`],
    [
      'a.sh',
      'PASSWORD=$1\nTOKEN="$(cat token)"\necho "Enter the password: "\nlogin --password-stdin registry',
    ],
    ['a.md', 'The password must be long.\nPassword: required\nA token like sk-learn-is-a-library-of-models.'],
  ])('%s: %s', async (file, text) => expect(await redacted(text, file)).toBe(text));
});

test.each(['password=', 'token: "', 'key ', 'eyJ', ' sk-', 'curl ', 'Cookie: a=b; '])(
  'a password after 100 KB of %j on one line',
  async (unit) => {
    const value = `${any(9)}7${any(8)}`;
    expect(await redacted(`${unit.repeat(1e5 / unit.length)}\npassword: ${value}`, 'a.yml')).not.toContain(
      value,
    );
  },
);
