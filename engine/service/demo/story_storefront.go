package demo

import (
	"slices"
	"time"

	"membridge/engine/memory"
)

func storefront() []episode {
	return slices.Concat(storefrontToday(), giftCards(), storefrontEarlier())
}

func storefrontToday() []episode {
	return []episode{
		session(time.Minute, codex, trunk,
			Turn{Ask: "Add Apple Pay to the checkout page", State: memory.Working}.
				adds("src/checkout/wallets.ts", "export const hasApplePay = () => 'ApplePaySession' in window;")),
		session(18*time.Minute, claude, trunk,
			done("Cart totals are off by a cent with percentage coupons. Find out why",
				"The total was rounded once per line, so errors added up. Shall I round once, at the end?").
				fails("npm test -- cart", "FAIL src/cart/total.test.ts\nAssertionError: expected 1249 to be 1250"),
			done("yes",
				"Done! Cart totals now round once, in integer cents, so percentage coupons no longer drift by a cent. "+
					"Added regression tests for three-item carts.\n\nLet me know if you want anything else.").
				adds("src/cart/total.ts", "const exact = sum(lines) * (1 - coupon.rate);\nreturn Math.round(exact);").
				adds("src/cart/total.test.ts", "expect(total(threeItems, tenPercent)).toBe(1250);").
				runs("npm test").
				commits("Round cart totals once, in cents")),
		session(2*time.Hour, codex, "checkout-validation",
			done("Move checkout validation out of the form component",
				"Checkout validation now lives in its own module, shared by the form and the API route. "+
					"Postcodes are checked per country.").
				adds("src/checkout/validate.ts", "export const validate = (order) => postcodeErrors(order.address);").
				adds("src/checkout/Form.svelte", "const errors = $derived(validate(order));").
				adds("src/routes/api/order.ts", "if (validate(order).length) return refuse(422);").
				runs("npm run check").
				commits("Move checkout validation into its own module"),
			done("run the tests", "All 214 tests pass.").runs("npm test"),
		).merged("Merge branch 'checkout-validation'"),
		session(5*time.Hour, claude, "search-filters",
			Turn{Ask: "Rewrite product search to use a web worker", State: memory.Interrupted}.
				adds("src/search/worker.ts", "onmessage = ({ data }) => postMessage(index.search(data));")),
	}
}

const giftCardPlan = `# Let customers pay with gift cards

- [x] Keep a balance for each card
- [x] Redeem a card at checkout
- [ ] Split the remainder to a credit card
- [ ] Refund to the gift card first`

// giftCards is one task over two days and two tools, whose last word is a review nit.
func giftCards() []episode {
	const branch = "gift-cards"
	return []episode{
		session(day+5*time.Hour, claude, trunk,
			Turn{
				Ask:    "We need gift cards before the holidays. People should be able to pay for part of an order with one",
				Answer: "There are two ways:\n\n1. **A coupon** with a fixed value\n2. **A ledger** of balances\n\nWhich one?",
			},
			Turn{
				Ask:    "yes, do that with the second one",
				Answer: "Each gift card now has a balance in a ledger, and every change to it is a row.",
				Plan:   giftCardPlan,
				Branch: branch,
			}.
				steered("message", "keep balances in cents").
				adds("src/gift/ledger.ts", "export const balance = (card) => sum(card.rows.map((row) => row.cents));").
				runs("git switch -c "+branch).
				commits("Keep gift card balances in a ledger"),
			done("continue", "A gift card can be redeemed at checkout, and an empty one is refused with a clear message.").
				steered("refusal", "leave the invoices table alone").
				adds("src/gift/redeem.ts", "export const redeem = (card, due) => Math.min(balance(card), due);").
				runs("npm test").
				commits("Redeem gift cards at checkout"),
			done("no, codes must not be case sensitive", "Gift card codes now match in any case, with or without dashes.").
				adds("src/gift/code.ts", "export const normal = (code) => code.toUpperCase().replaceAll('-', '');").
				commits("Match gift card codes in any case"),
			done("push and open a PR", "Opened the pull request.").
				opensPullRequest("storefront", 412, "Let customers pay with gift cards")),
		session(95*time.Minute, codex, branch,
			done("Review says two tabs can spend the same card twice. Is that real?",
				"Redeeming now locks the card, so two checkouts cannot spend the same balance.\n\n"+
					"| Case | Before | After |\n|---|---|---|\n| Two tabs | spent twice | second is refused |\n\n"+
					"```ts\nawait lock(card.id, () => spend(card, due));\n```").
				adds("src/gift/redeem.ts", "await lock(card.id, () => spend(card, due));").
				runs("npm test").
				commits("Lock a gift card while it is redeemed"),
			Turn{
				Ask:    "nit from the bot: unused import in redeem.ts",
				Answer: "Removed it.",
				Todos: []memory.Todo{
					{Text: "Answer the review", Done: true},
					{Text: "Split the remainder to a credit card"},
					{Text: "Refund to the gift card first"},
				},
			}.
				adds("src/gift/redeem.ts", "import { balance, spend } from './ledger';").
				runs("npm run lint").
				commits("fix lint")),
	}
}

func storefrontEarlier() []episode {
	return []episode{
		session(day+time.Hour, claude, "lighter-images",
			done("Product images make the home page slow on mobile. We tried WebP and it was still too heavy",
				"Product images are now served as AVIF at three widths and load lazily below the fold. "+
					"The home page fell from 3.1 MB to 640 KB.").
				adds("src/ui/ProductImage.svelte", `<img srcset={widths(image)} loading="lazy" alt={image.alt} />`).
				adds("vite.config.ts", "images({ format: 'avif', widths: [320, 640, 1280] }),").
				runs("npm run build").
				stages("src/routes/product/[slug].svelte").
				commits("Serve product images as AVIF"),
			done("Add a blurred placeholder while they load, and add tests, I shouldn't have to ask",
				"Each image shows a 20-pixel blurred preview until it loads, with no layout shift.").
				adds("src/ui/ProductImage.svelte", "<div style:background-image={preview(image)}></div>").
				adds("scripts/previews.ts", "await sharp(file).resize(20).blur().toFile(previewOf(file));").
				commits("wip").
				opensPullRequest("storefront", 409, "Make product images light on mobile"),
		).squashed("Make product images light on mobile (#409)"),
		session(2*day+time.Hour, codex, trunk,
			done("Make the login form usable with a keyboard and a screen reader",
				"The login form has labelled fields, a visible focus ring and errors announced as they appear.").
				adds("src/account/Login.svelte", `<Field label="Email" bind:value={email} />`).
				adds("src/ui/Field.svelte", `<p role="alert" id="{id}-error">{error}</p>`).
				commits("Make the login form accessible")),
		session(4*day, claude, trunk,
			done("Add order history to the account page",
				"The account page lists past orders, twenty at a time, with a link to each invoice.").
				adds("src/account/Orders.svelte", "{#each orders as order}<Order {order} />{/each}").
				adds("src/routes/api/orders.ts", "return json(await ordersOf(user, { limit: 20, after }));").
				stages("src/routes/orders/[id].svelte").
				commits("List past orders on the account page"),
			done("You forgot the tests again", "Order history now has tests for paging and for an empty account.").
				adds("src/account/orders.test.ts", "expect(await ordersOf(newUser)).toEqual([]);").
				commits("Test the paging of past orders")),
		session(8*day, codex, trunk,
			done("Show prices in the visitor's currency",
				"Prices follow the visitor's locale, with rates cached for an hour.").
				adds("src/money/format.ts", "new Intl.NumberFormat(locale, { style: 'currency', currency });").
				adds("src/money/rates.ts", "export const rates = cached(fetchRates, ONE_HOUR);").
				commits("Show prices in the visitor's currency")),
	}
}
