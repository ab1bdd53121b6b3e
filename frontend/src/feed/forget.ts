import { t as common } from '../lib/common.messages';
import { erase, erasurePoints, preview } from '../lib/erase';
import { confirm } from '../lib/notices.svelte';
import type { Session } from '../lib/types';
import { t } from './feed.messages';

/** Forgets the turns that are shown. If their session has others, it offers to forget those too. */
export async function forgetShown({ session, turns }: Session): Promise<boolean> {
  const ids = turns.map(({ id }) => id);
  const all = await preview('/forget', [session]);
  if (!all) return false;
  const question = { title: t('forgetTitle'), points: erasurePoints(all), body: t('forgetBody'), action: t('forget') };
  if (all.asks <= ids.length) return (await confirm(question)) && erase([session], t('forgotten'));

  const shown = await preview('/forget', ids);
  if (!shown) return false;
  let whole = false;
  const option = {
    label: t('forgetWhole', { asks: common('asks', { n: all.asks }) }),
    help: t('forgetWholeHelp'),
    points: question.points,
    onchange: (ticked: boolean) => (whole = ticked),
  };
  if (!(await confirm({ ...question, title: t('forgetPart'), points: erasurePoints(shown), option }))) return false;
  return whole ? erase([session], t('forgotten')) : erase(ids, t('asksForgotten', { n: shown.asks }));
}
