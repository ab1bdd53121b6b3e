package redact

import "strings"

// shortestKey is the length of the shortest key that holds no dot or colon.
const shortestKey = 15

// keyFormat is a vendor's key: a prefix, then at least length bytes of the body's classes.
type keyFormat struct {
	rule, prefix string
	body         class
	length       int
}

// Longer prefixes come before the shorter ones that they start with.
var keyFormats = [...]keyFormat{
	{"aws-key", "AKIA", upper | digit, 16}, {"aws-key", "ASIA", upper | digit, 16},
	{"aws-key", "ABIA", upper | digit, 16}, {"aws-key", "ACCA", upper | digit, 16},
	{"github-token", "ghp_", alnum, 20}, {"github-token", "gho_", alnum, 20}, {"github-token", "ghu_", alnum, 20},
	{"github-token", "ghs_", word | dot, 20}, {"github-token", "ghr_", alnum, 20}, {"github-token", "github_pat_", word, 22},
	{"gitlab-token", "glpat-", word | dot, 20}, {"gitlab-token", "gldt-", word | dot, 20}, {"gitlab-token", "glrt-", word | dot, 20},
	{"gitlab-token", "glptt-", word, 20}, {"gitlab-token", "glcbt-", word, 20}, {"gitlab-token", "gloas-", word, 20},
	{"google-key", "AIza", word, 30}, {"google-key", "GOCSPX-", word, 20}, {"google-key", "ya29.", word | dot, 20},
	{"slack-token", "xoxb-", word, 10}, {"slack-token", "xoxp-", word, 10}, {"slack-token", "xoxa-", word, 10},
	{"slack-token", "xoxr-", word, 10}, {"slack-token", "xoxs-", word, 10}, {"slack-token", "xoxc-", word, 10},
	{"slack-token", "xoxe-", word, 10}, {"slack-token", "xapp-", word, 10},
	{"stripe-key", "sk_live_", alnum, 10}, {"stripe-key", "sk_test_", alnum, 10}, {"stripe-key", "rk_live_", alnum, 10},
	{"stripe-key", "rk_test_", alnum, 10}, {"stripe-key", "whsec_", base64 | equals, 20},
	{"npm-token", "npm_", alnum, 30}, {"pypi-token", "pypi-AgE", word, 30}, {"rubygems-key", "rubygems_", alnum, 40},
	{"supabase-key", "sbp_", word, 30}, {"supabase-key", "sb_secret_", word, 20},
	{"anthropic-key", "sk-ant-", word, 16}, {"openrouter-key", "sk-or-", word, 20},
	{"openai-key", "sk-proj-", word, 16}, {"openai-key", "sk-", word, 20},
	{"groq-key", "gsk_", alnum, 30}, {"xai-key", "xai-", alnum, 30}, {"perplexity-key", "pplx-", alnum, 30},
	{"huggingface-token", "hf_", alnum, 30}, {"replicate-token", "r8_", alnum, 30},
	{"sendgrid-key", "SG.", word | dot, 40}, {"twilio-key", "SK", lower | digit, 32}, {"mailgun-key", "key-", lower | digit, 32},
	{"digitalocean-token", "dop_v1_", alnum, 40}, {"digitalocean-token", "doo_v1_", alnum, 40},
	{"shopify-token", "shpat_", alnum, 30}, {"shopify-token", "shpss_", alnum, 30}, {"shopify-token", "shpca_", alnum, 30},
	{"docker-token", "dckr_pat_", word, 20}, {"vault-token", "hvs.", word, 20}, {"doppler-token", "dp.st.", word | dot, 30},
	{"linear-key", "lin_api_", alnum, 30}, {"notion-token", "ntn_", alnum, 30}, {"figma-token", "figd_", word, 30},
	{"atlassian-token", "ATATT3", word | equals, 30}, {"databricks-token", "dapi", lower | digit, 32},
	{"sentry-token", "sntrys_", base64 | word | equals, 30}, {"sentry-token", "sntryu_", alnum, 30},
	{"grafana-token", "glsa_", word, 30}, {"postman-key", "PMAK-", word, 30}, {"netlify-token", "nfp_", alnum, 30},
	{"planetscale-token", "pscale_", word | dot, 36}, {"tailscale-key", "tskey-", word, 20}, {"square-token", "sq0csp-", word, 20},
	{"age-key", "AGE-SECRET-KEY-1", upper | digit, 40}, {"team-invite", "mb1_", word, 48},
}

// knownKey returns the length and the rule of the key that s starts with, or 0.
func knownKey(s string) (int, string) {
	if len(s) < shortestKey || !only(s[:shortestKey], word|dot|plus|slash) && !is(s[0], digit) {
		return 0, ""
	}
	if strings.HasPrefix(s, "eyJ") {
		if header := skip(s, 0, word); at(s, header) == '.' && skip(s, header+1, word) > header+2 {
			return len(strings.TrimRight(s[:skip(s, header, word|dot)], ".")), "jwt"
		}
	}
	if n := skip(s, 0, digit); n >= 8 && strings.HasPrefix(s[n:], ":AA") && skip(s, n+1, word) > n+30 {
		return skip(s, n+1, word), "telegram-token"
	}
	for i := range keyFormats {
		format := &keyFormats[i]
		if s[0] != format.prefix[0] || !strings.HasPrefix(s, format.prefix) {
			continue
		}
		body := strings.TrimRight(s[len(format.prefix):skip(s, len(format.prefix), format.body)], ".")
		if len(body) >= format.length && !isFiller(body) && !isWords(body) {
			return len(format.prefix) + len(body), format.rule
		}
	}
	return 0, ""
}

// isWords recognises a name such as "sk-spinner-double-bounce".
func isWords(body string) bool { return only(body, lower|dash|underscore) && !only(body, lower) }

// isFiller recognises the "xxxx" and "YOUR_KEY" that documentation puts after a prefix.
func isFiller(body string) bool {
	return strings.Trim(body, "xX-_") == "" || strings.HasSuffix(body, "xxxxxxxx") || strings.HasSuffix(body, "XXXXXXXX") ||
		hasPrefixFold(body, "your_") || hasPrefixFold(body, "your-")
}
