package redact

import (
	"math/rand"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

func random(seed int64, n int, from string) string {
	source := rand.New(rand.NewSource(seed))
	out := make([]byte, n)
	for i := range out {
		out[i] = from[source.Intn(len(from))]
	}
	return string(out)
}

var (
	builtIn, _  = New(true, nil)
	body        = random(1, 40, alphabet)
	hex         = random(2, 40, "0123456789abcdef")
	twelveWords = "ripple lunar that cactus velvet orbit mango tunnel hazard sketch bamboo arrow"
	pemHead     = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemBody     = random(3, 64, alphabet) + "\n" + random(4, 64, alphabet+"+/") + "\nQz9x=="
	pemText     = pemHead + "\n" + pemBody + "\n-----END RSA " + "PRIVATE KEY-----"
)

// Each secret sits between « and », and is followed by its rule.
var secrets = [][2]string{
	{"id «AKIA" + random(5, 16, "ABCDEFGH234567") + "».", "aws-key"},
	{"aws_secret_access_key = «" + body[:20] + "/" + body[21:] + "»", "api-key"},
	{"use «ghp_" + body + "» now", "github-token"},
	{"GITHUB_TOKEN=«github_pat_" + body + "»", "github-token"},
	{`"line\n«glpat-` + body + `»"`, "gitlab-token"},
	{"https://maps.example/api?key=«AIza" + body[:35] + "»&q=1", "google-key"},
	{"«xoxb-" + "1234-5678-" + body + "»", "slack-token"},
	{"https://hooks.slack.com/services/«T01/B02/" + body + "»", "webhook"},
	{"(«sk_live_" + body + "»)", "stripe-key"},
	{"//registry.example/:_authToken=«npm_" + body + "»", "npm-token"},
	{"«sbp_" + hex + "»", "supabase-key"},
	{"密钥«sk-ant-" + "api03-" + body + "»。", "anthropic-key"},
	{"`«sk-proj-" + body + "»`", "openai-key"},
	{"«SG." + body[:22] + "." + body + "»", "sendgrid-key"},
	{"«123456789:AA" + body[:33] + "»", "telegram-token"},
	{"got «eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0." + body + "».", "jwt"},
	{"key:\n«" + pemText + "»\nafter", "private-key"},
	{"«" + pemHead + "\n" + pemBody + "»\nWhy does this fail?", "private-key"},
	{`{"private_key": "«` + strings.ReplaceAll(pemText, "\n", `\n`) + `»\n"}`, "private-key"},
	{"postgres://app:«s3/cr@t»@db.local:5432/app", "url-credentials"},
	{"redis://:«hunter»@localhost", "url-credentials"},
	{"https://«" + hex + "»@git.example/a.git", "url-credentials"},
	{`curl -H "Authorization: Bearer «abc123def»" x`, "authorization"},
	{`{"Authorization": "Basic «dXNlcjpwYXNz»"}`, "authorization"},
	{"send Bearer «" + hex + "»", "authorization"},
	{"Cookie: «sid=abc; theme=dark»", "cookie"},
	{"curl -s \\\n -u admin:«hunter» https://x.example", "password"},
	{"mysql -u root -p«hunter2» shop", "password"},
	{"mysql -p'«two words»' shop", "password"},
	{"sshpass -p «hunter» ssh -p 22 host", "password"},
	{"docker login -u me -p «hunter» host", "password"},
	{"redis-cli -a «hunter» ping", "password"},
	{"deploy --password «swordfish» --force", "password"},
	{"deploy --token=«abcdef» --force", "token"},
	{"deploy --api-key '«a b c»'", "api-key"},
	{"password=«hunter»", "password"},
	{"export DB_PASSWORD=«p&ss;w0rd» && run", "password"},
	{"DB_PASS=«a.b»\r\nPORT=1", "password"},
	{"STRIPE_KEY=«" + hex + "»", "key"},
	{"API_KEY_PROD=«abc»", "api-key"},
	{"db:\n  password: «swordfish»\n  port: 1", "password"},
	{"api_key: «" + hex + "»", "api-key"},
	{"X-Api-Key: «abc-123»", "api-key"},
	{`{"clientSecret":"«a \"b\" c»","id":1}`, "secret"},
	{`{\"password\":\"«hunter»\"}`, "password"},
	{`password = "«correct horse battery»"`, "password"},
	{`const password: string = '«hunter»';`, "password"},
	{`'password' => '«hunter»',`, "password"},
	{`os.environ["API_KEY"] = "«abc»"`, "api-key"},
	{"**Password:** «Tr0ub4dor&3»", "password"},
	{"Server=db;Password=«hunter2»;User=sa", "password"},
	{"/cb?access_token=«abc123xyz»&state=1", "token"},
	{"the password is «hunter22».", "password"},
	{"API Key: «" + hex[:32] + "»", "api-key"},
	{"the access key for staging is «" + hex[:20] + "».", "api-key"},
	{"The admin password for the test box is `«Summer2024!»`", "password"},
	{"CREATE USER app WITH PASSWORD '«swordfish»';", "password"},
	{"alter user 'a'@'%' identified by '«swordfish»';", "password"},
	{"CREATE LOGIN a WITH PASSWORD = N'«swordfish»'", "password"},
	{"- name: DB_PASSWORD\r\n  value: «swordfish»\r\n- name: PORT", "password"},
	{"{\n \"name\": \"API_TOKEN\",\n \"value\": \"«" + hex + "»\"\n}", "token"},
	{"variable \"db_password\" {\n  type = string\n  default = \"«swordfish»\"\n}", "password"},
	{`<add key="ApiKey" value="«` + hex + `»" />`, "api-key"},
	{"<key>Password</key>\n<string>«swordfish»</string>", "password"},
	{"<password>«swordfish»</password>", "password"},
	{"root:«swordfish»@tcp(db:3306)/shop", "url-credentials"},
	{"sqlplus scott/«tiger»@db:1521/orcl", "url-credentials"},
	{"define('DB_PASSWORD', '«swordfish»');", "password"},
	{`os.Setenv("API_KEY", "«` + hex + `»")`, "api-key"},
	{`source.setPassword("«swordfish»");`, "password"},
	{`let password: &str = "«swordfish»";`, "password"},
	{`char password[] = "«swordfish»";`, "password"},
	{`password <- "«swordfish»"`, "password"},
	{`process.env.JWT_SECRET || "«` + hex + `»"`, "secret"},
	{"password: |\n  «swordfish»\nport: 1", "password"},
	{"Password:\n\n«Tr0ub4dor»\n", "password"},
	{"| Password | «Tr0ub4dor» |", "password"},
	{"sqlcmd -S db -U sa -P «swordfish»", "password"},
	{"smbclient //nas/a -U me%«swordfish»", "password"},
	{"set -x API_KEY «" + hex + "»", "api-key"},
	{"ENV DB_PASSWORD «swordfish»", "password"},
	{"gh secret set DEPLOY_TOKEN --body «" + hex + "»", "token"},
	{"\x1b[34;1m\"password\"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m\"«swordfish»\"\x1b[0m", "password"},
	{"Das Passwort für die Datenbank lautet «Sommer2024»", "password"},
	{"Mot de passe : «Soleil2024»", "password"},
	{"la contraseña es «Verano2024»", "password"},
	{"Пароль от базы: «Leto2024»", "password"},
	{"数据库密码是«Xia2024tian»，请保密", "password"},
	{"APIキー：«" + hex + "»", "secret"},
	{"API-Schlüssel: «" + hex + "»", "secret"},
	{"echo «swordfish» | sudo -S apt update", "password"},
	{"ssh box \"echo '«two words»'|sudo -u app -kS ls\"", "password"},
	{`printf '%s\n' "«swordfish»" | docker login -u me --password-stdin`, "password"},
	{"echo -n «" + hex + "» | gh auth login --with-token", "password"},
	{"echo '«app:swordfish»' | sudo chpasswd", "password"},
	{"echo «swordfish» | npx wrangler secret put DB", "password"},
	{"sudo -S ls <<< '«swordfish»'", "password"},
	{"htpasswd -b users2.db admin «swordfish» && ls", "password"},
	{"htpasswd -nbB -C 10 admin '«swordfish»'", "password"},
	{"rabbitmqctl add_user app «swordfish»", "password"},
	{"net user app «swordfish» /add", "password"},
	{"openssl passwd -6 «swordfish»", "password"},
	{"mysqladmin -u root password «swordfish»", "password"},
	{`smtp.login(user, "«swordfish»")`, "password"},
	{`get(url, auth=('me', '«swordfish»'))`, "password"},
	{`signInWithEmailAndPassword(auth, "a@example.com", "«swordfish»")`, "password"},
	{`DriverManager.getConnection(url, "app", "«Tr0ub4dor»")`, "password"},
	{"log in with admin / «swordfish»", "password"},
	{"Sign in as qa@shop.example / «Tr0ub4dor!» and look", "password"},
	{"Test account: `qa` / `«Tr0ub4dor»`", "password"},
	{"the creds are qa:«Tr0ub4dor».", "password"},
	{"MNEMONIC=«" + twelveWords + "»\nPORT=1", "seed-phrase"},
	{"My recovery phrase is: «" + twelveWords + "».", "seed-phrase"},
	{"seed words:\n1. «" + strings.ReplaceAll(twelveWords, " ", "\n2. ") + "»", "seed-phrase"},
	{`Wallet.fromPhrase("«` + twelveWords + `»")`, "seed-phrase"},
	{"passphrase: «correct horse battery staple»\nport: 1", "password"},
	{"SMTP_PASS=«qhzt mwpd kkre vbna»", "password"},
	{"https://api.telegram.org/bot«123456789:AA" + body[:33] + "»/getMe", "telegram-token"},
	{"https://rpc.example/v3/«" + hex[:32] + "»", "url-key"},
	{"https://chat.example/hooks/«" + body + "»", "url-key"},
	{"https://maker.example/with/key/«" + body[:22] + "»?a=1", "url-key"},
	{"curl -b '«id=abc; theme=dark»' x", "cookie"},
	{"PHPSESSID=«" + hex[:26] + "»; path=/", "cookie"},
	{"cookies={'session': '«" + hex[:32] + "»'}", "cookie"},
	{"Wallet('«0x" + hex + hex[:24] + "»')", "key"},
	{`new Mixpanel("«` + hex[:32] + `»")`, "key"},
	{"blob «" + body + "» end", "high-entropy"},
	{"X=«" + body[:15] + "/" + body[15:30] + "+" + body[30:] + "==»", "high-entropy"},
}

var readable = []string{
	"token = getToken()",
	`echo "$TOKEN" | docker login --password-stdin`,
	"echo deb | sudo tee -a list && echo y | sudo pacman -S git",
	"echo start; cat file | sudo -S ls",
	"echo root | grep passwd",
	"htpasswd -c users2.db admin",
	"htpasswd -b FILE USER PASSWORD",
	"login(user, password)",
	`connect("localhost", "shop")`,
	"Log in with Google / GitHub, or with email / password",
	"the login page is in src/Login2.tsx on fix/login-2fa",
	"password: must have eight characters",
	"The seed script fills every table with rows that look like real orders from last year",
	"https://git.example/hooks/commit/" + hex,
	"curl -b jar.txt x",
	"session=550e8400-e29b-41d4-a716-446655440000",
	"getAccount('0x" + hex + "')",
	"Support a `<private>` tag, as in Map<PrivateKey>",
	`if apiKey == "" {`,
	"password: string;",
	"const token = await fetchToken(user)",
	"token := cfg.Token",
	"apiKey: process.env.API_KEY,",
	`api_key = os.environ["API_KEY"]`,
	"login(password=password, token=tok)",
	"password = hashedPassword",
	"API_KEY=",
	"API_KEY=$API_KEY",
	"API_KEY=${KEY}",
	"API_KEY=<your key>",
	"API_KEY=your-api-key-here",
	"token: ${{ secrets.TOKEN }}",
	"password: ********",
	"OPENAI_API_KEY=sk-...",
	"ghp_" + strings.Repeat("x", 36),
	"Authorization: Bearer $TOKEN",
	"Authorization: Bearer <token>",
	"Authorization: `Bearer ${token}`",
	"Use a Bearer token here",
	"max_tokens: 4096",
	"The token: it expires hourly.",
	"secret: true",
	`password: "Password is required"`,
	`log("token: " + token + "!")`,
	"pass --token to the command",
	"docker login --password-stdin",
	"mkdir -p src/app && ssh -p 22 host",
	"mysql -u root -p shop",
	"docker run --user 1000:1000 -p 80:80 mysql",
	"git push -u origin a:b",
	"PRIVATE_KEY=./keys/dev.pem",
	"PWD=/home/me",
	"CACHE_KEY=users",
	"token: Option<String>",
	"primary_key: id",
	"credentials: 'include'",
	"commit " + hex,
	"550e8400-e29b-41d4-a716-446655440000",
	"0x" + "52908400098527886E0F7030069857D2E4169EE7",
	"rollout-2026-01-02T10-11-12-019a2b3c-4d5e-7f60-8a9b-0c1d2e3f4a5b.jsonl",
	"agent-af2f1290eefa7cfcc",
	"toolu_01" + body[:22],
	"AbstractSingletonProxyFactoryBean2",
	"useGetUserByIdQueryV2WithRetry",
	"XMLHttpRequestEventTargetImpl",
	"convertUTF8ToBase64URLString",
	"http2priorityNodeRFC7540",
	"http2isEOFOrNetReadError",
	"got token: %#v",
	"TestParseIPv6AddrWithZoneID_404",
	"NEXT_PUBLIC_S3_BUCKET_REGION_V2",
	"x86_64-unknown-linux-gnu-gcc-12",
	"sk-spinner-double-bounce-large",
	"20240101120000_add_oauth2_to_users",
	"getElementsByTagNameNSForEachDiv",
	"k8sClientSetV1beta1ConfigMapList",
	"/Users/me/src/MyApp2/components/NavBar/V2/index.tsx",
	"src/main/java/com/acme/S3Client/V2Api",
	`C:\Users\me\` + body,
	"/var/folders/zz/" + strings.ToLower(
		body[:30],
	) + "/T/x",
	"dist/" + body + ".js",
	"https://docs.example/document/d/" + body + "/edit",
	"http://localhost:3000/@vite/client",
	"git@github.com:acme/shop.git",
	"ssh://git@host:22/a",
	"postgres://app:${PW}@db/app",
	"sha512-" + body + "/" + body + "==",
	"golang.org/x/text v0.3.0 h1:" + body + "abc=",
	"It starts with " + pemHead + " and so on",
	"password=[redacted:password] [redacted]",
	"--- PASS: TestRefund/rounds_once (0.00s)",
	"PASS: TestRefund2",
	"Hash the password with argon2id or SHA256",
	"if not password:\n    return\n",
	"password:\n  type: string\n  minLength: 8",
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:",
	`["password", "email"]`,
	`["DB_PASSWORD", "DB_HOST"]`,
	"Fix the password reset: a1b2c3d",
	"Fixed token refresh in " + hex,
	"The password check is in auth2.go",
	"login --password <password>",
	"go get example.com/a@v1.2.3",
	"node:20@sha256:" + hex,
	`t.Errorf("wrong token", "abc")`,
	"Set `API_KEY` to `your-key`",
	"a password of 8-character length",
	"<password>${db.password}</password>",
}

func TestSecretsAreHidden(t *testing.T) {
	for _, c := range secrets {
		before, rest, _ := strings.Cut(c[0], "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := builtIn.String(before+secret+after), before+"[redacted:"+c[1]+"]"+after; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestOrdinaryTextStaysReadable(t *testing.T) {
	for _, text := range readable {
		if got := builtIn.String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
		if testing.AllocsPerRun(1, func() { builtIn.String(text) }) > 0 {
			t.Errorf("%q allocates", text)
		}
	}
}

func TestBackstopCatchesRandomKeys(t *testing.T) {
	for _, c := range []struct {
		length, perMille int
		from             string
	}{{24, 950, alphabet}, {32, 970, alphabet}, {40, 980, alphabet + "+/"}, {43, 980, alphabet + "-_"}} {
		caught := 0
		for seed := range int64(1000) {
			caught += len(builtIn.Find(random(seed, c.length, c.from)))
		}
		t.Logf("%d characters: %d of 1000", c.length, caught)
		if caught < c.perMille {
			t.Errorf("caught %d of 1000 keys of %d characters", caught, c.length)
		}
	}
}

func TestUserPatterns(t *testing.T) {
	r, _ := New(false, []string{`acme-\d+`, "red"})
	if got := r.String("ACME-12 [redacted:jwt] password=x1"); got != "[redacted] [redacted:jwt] password=x1" {
		t.Error(got)
	}
	if _, err := New(true, []string{"z*"}); err == nil {
		t.Error("a pattern that matches an empty text was taken")
	}
	if r.Version() == builtIn.Version() {
		t.Error("the version ignores patterns")
	}
	if _, err := New(true, []string{"ok", "(open"}); err == nil || !strings.Contains(err.Error(), "`(open`") {
		t.Errorf("got %v", err)
	}
}

func TestPrivateTextIsKeptOut(t *testing.T) {
	noDefaults, _ := New(false, nil)
	for text, want := range map[string]string{
		"a <private>x</private> b <PRIVATE>y</Private > c":   "a § b § c",
		"a <private>x\r\ny\n\nz</private>\nb":                "a §\nb",
		"a <private>x\ny":                                    "a §",
		"a <private>x<private>y</private>\nz</private> b":    "a § b",
		"a `<private>`x`</private>` b":                       "a `§` b",
		"a </private> b":                                     "a </private> b",
		"<private>" + strings.Repeat("x", 99) + "</private>": "§",
	} {
		want = strings.ReplaceAll(want, "§", privateMarker)
		for _, r := range []*Redactor{builtIn, noDefaults} {
			var streamed strings.Builder
			err := r.Stream(&streamed, iotest.OneByteReader(strings.NewReader(text)))
			if got := r.Clip(text, 60).String(); got != want || streamed.String() != want || err != nil {
				t.Errorf("%q became %q, and in a stream %q, %v", text, got, streamed.String(), err)
			}
		}
	}
}

func TestClipNeverKeepsHalf(t *testing.T) {
	for limit, want := range map[int]string{2: "", 4: "…", 20: "é …", 28: "é …", 29: "é [redacted:github-token]…", 99: "é [redacted:github-token] and more"} {
		if got := builtIn.Clip("é ghp_"+body+" and more", limit).String(); got != want {
			t.Errorf("limit %d: got %q, want %q", limit, got, want)
		}
	}
}

func TestIdempotentAndStreamable(t *testing.T) {
	pieces := append(
		[]string{" ", "\n", "\r\n", "\"", "\\", "=", ":", "password", "-p", "\xff", "://", "@", "--user", "Cookie", "|", "(", "<private>", "</private>"},
		readable...)
	for _, c := range secrets {
		pieces = append(pieces, strings.NewReplacer("«", "", "»", "").Replace(c[0]))
	}
	rapid.Check(t, func(t *rapid.T) {
		once := builtIn.String(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		if twice := builtIn.String(once); twice != once {
			t.Fatalf("%q became %q", once, twice)
		}
	})
	text := "- name: DB_PASSWORD\n  value: abc\na\r\n" + pemText + "\n\xff password=abc\nno newline"
	var out strings.Builder
	if err := builtIn.Stream(
		&out,
		iotest.OneByteReader(strings.NewReader(text)),
	); err != nil ||
		out.String() != builtIn.String(text) {
		t.Errorf("got %q, %v", out.String(), err)
	}
	long := strings.Repeat("some words, password: hunter22 ", 100_000)
	out.Reset()
	if err := builtIn.Stream(&out, strings.NewReader(long)); err != nil || out.String() != builtIn.String(long) {
		t.Errorf("a long line reads differently in a stream: %v", err)
	}
}

func BenchmarkProse(b *testing.B) {
	text := strings.Repeat(
		"I updated the checkout handler in src/cart/total.ts so that discounts apply before tax. All 42 tests pass; next: review it.\n",
		100,
	)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		builtIn.String(text)
	}
}
