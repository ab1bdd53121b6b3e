import { api } from '../lib/api';
import { app } from '../lib/app.svelte';
import { t as common } from '../lib/common.messages';
import { locale } from '../lib/i18n.svelte';
import type { Cost, LearnEstimate, Learning, Model, ModelStatus } from '../lib/types';
import { t as learn } from './learn.messages';
import { t } from './models.messages';

export const modelStatus = (): Promise<ModelStatus> => api.get('/models');

export const learningStatus = (): Promise<Learning> => api.get('/learn');

/** The answer is about the provider that the question named. */
export async function answerLearning({ provider }: Learning, agree: boolean): Promise<void> {
  await api.post('/learn/consent', { agree, provider });
  await app.refresh();
}

export function dollars(usd: number): string {
  return usd.toLocaleString(locale.language, { style: 'currency', currency: 'USD' });
}

/** Under a dollar it is in cents, with two digits however small it is. */
export function money(usd: number | null): string {
  if (usd === null) return t('unknownCost');
  if (usd === 0 || usd >= 0.995) return dollars(usd);
  return (usd * 100).toLocaleString(locale.language, { maximumSignificantDigits: 2 }) + '¢';
}

export const spent = (cost: Cost): string => (cost.byAgent ? t('allowance') : money(cost.usd));

export const estimate = (cost: Cost): string => (cost.usd === null ? spent(cost) : t('about', { cost: spent(cost) }));

export function readingCost({ asks, calls, tokens, usd }: LearnEstimate): string {
  if (asks === 0) return learn('nothingNew');
  return learn('estimate', {
    asks: common('asks', { n: asks }),
    n: calls,
    tokens: Math.ceil(tokens / 1000) * 1000,
    price: usd === null ? '' : ` (${money(usd)})`,
  });
}

export function priceOf({ price }: Model): string {
  return price ? t('price', { input: dollars(price.input), output: dollars(price.output) }) : t('unknownPrice');
}
