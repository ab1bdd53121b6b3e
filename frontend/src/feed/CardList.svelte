<!-- Cards under day headings. They load page by page, and stay current without moving a reader. -->
<script lang="ts" generics="Item">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import { untrack, type Snippet } from 'svelte';
  import { messageOf, queryString, type Query } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { firstScreenShown } from '../lib/firstScreen';
  import { dayTitle, startOfDay } from '../lib/format';
  import { keepingPlace } from '../lib/place';
  import { href, route } from '../lib/router.svelte';
  import Empty from '../ui/Empty.svelte';
  import Failure from '../ui/Failure.svelte';
  import Skeleton from '../ui/Skeleton.svelte';
  import { appendPage, groupByDay, loadAtLeast, updateInPlace, type Listing } from './cards';
  import { t } from './feed.messages';
  import IdleScripts from './IdleScripts.svelte';

  interface Props {
    listing: Listing<Item>;
    query: Query;
    /** Whether the reader has narrowed the list. */
    filtered: boolean;
    heading?: 'h2' | 'h3';
    /** Older cards load on scrolling, unless something below the list must stay reachable. */
    endless?: boolean;
    card: Snippet<[Item]>;
    empty: Snippet;
  }
  let { listing, query, filtered, heading = 'h3', endless = false, card, empty }: Props = $props();

  const FIRST_SCREEN = 7;
  const PAGE = 20;

  let list = $state<HTMLElement>();
  let cards = $state.raw<Item[]>();
  let next = $state<string | null>(null);
  let waiting = $state(0);
  let error = $state('');
  /** Where each card was placed, so that a new ask does not move an open card to another day. */
  let placed: Record<string, string> = {};
  let shownQuery: Query = {};
  let queue = Promise.resolve();
  let refreshQueued = false;

  const days = $derived(groupByDay(cards ?? [], (item) => (placed[listing.key(item)] ??= listing.day(item))));

  export function shownCards(): Item[] {
    return cards ?? [];
  }

  /** Loads run one at a time, so that a slow answer never overwrites a newer one. */
  function enqueue(load: () => Promise<void>): void {
    queue = queue.then(load).then(
      () => void (error = ''),
      (failure) => {
        error = messageOf(failure);
        // Cards of another filter are no answer to this one.
        if (queryString(query) !== queryString(shownQuery)) [cards, next] = [undefined, null];
      },
    );
  }

  function painted(): Promise<void> {
    return new Promise((resolve) => (document.hidden ? resolve() : requestAnimationFrame(() => setTimeout(resolve))));
  }

  function isReading(): boolean {
    const scrolledInto = scrollY > 0 && (list?.getBoundingClientRect().top ?? 0) < innerHeight;
    return scrolledInto || !!list?.querySelector('article:is(:hover, :focus-within, .open)');
  }

  async function load(replace: boolean): Promise<void> {
    const wanted = query;
    const shown = queryString(wanted) === queryString(shownQuery) && !replace ? (cards ?? []) : [];
    const fresh = await loadAtLeast(listing, wanted, Math.max(PAGE, shown.length, replace ? 0 : route.place.loaded));
    const held = updateInPlace(listing, shown, fresh);
    if (held.cards.length && isReading()) return keepingPlace(() => ({ cards, waiting } = held));
    [placed, shownQuery] = [{}, wanted];
    if (!cards && fresh.cards.length > FIRST_SCREEN) {
      cards = fresh.cards.slice(0, FIRST_SCREEN);
      await painted();
    }
    [cards, next, waiting] = [fresh.cards, fresh.next, 0];
    void painted().then(firstScreenShown);
  }

  function refresh(): void {
    if (refreshQueued) return;
    refreshQueued = true;
    enqueue(() => {
      refreshQueued = false;
      return load(false);
    });
  }

  function showNew(): void {
    scrollTo(0, 0);
    enqueue(() => load(true));
  }

  function showOlder(): void {
    enqueue(async () => {
      if (!next) return;
      const page = await listing.page({ ...shownQuery, limit: PAGE, after: next });
      [cards, next] = [appendPage(listing, cards ?? [], page.cards), page.next];
      route.place.loaded = cards.length;
    });
  }

  function loadWhenNear(button: HTMLElement): () => void {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && showOlder(), {
      rootMargin: '400px',
    });
    if (endless) observer.observe(button);
    return () => observer.disconnect();
  }

  $effect(() => {
    void [query, app.changes];
    untrack(refresh);
  });
</script>

{#snippet panel(group: Item[])}
  {const scripts = $derived(group.filter(listing.isIdle))}
  <div class="panel divided">
    {#each group.filter((item) => !listing.isIdle(item)) as item (listing.key(item))}{@render card(item)}{/each}
    {#if scripts.length}
      <IdleScripts count={scripts.length}>
        {#each scripts as item (listing.key(item))}{@render card(item)}{/each}
      </IdleScripts>
    {/if}
  </div>
{/snippet}

<div class="feed" bind:this={list}>
  <div class="news" role="status">
    {#if waiting}
      <button class="btn primary" onclick={showNew}><ArrowUp size={13} />{listing.news(waiting)}</button>
    {/if}
  </div>
  <div class="stack">
    {#if error && app.connection === 'online'}
      <div class="panel">
        <Failure message={error} retry={refresh}>
          {#if filtered}<a class="btn" href={href(route.path)}>{t('clearFilters')}</a>{/if}
        </Failure>
      </div>
    {/if}
    {#if !cards}
      {#if !error}<div class="panel"><Skeleton rows={5} /></div>{/if}
    {:else if cards.length === 0}
      <div class="panel">
        {#if filtered}
          <Empty icon={ListFilter} title={t('noMatch')} text={t('noMatchHelp')}>
            <a class="btn" href={href(route.path)}>{t('clearFilters')}</a>
          </Empty>
        {:else}
          {@render empty()}
        {/if}
      </div>
    {:else}
      {#each days as group (group.day)}
        <div class="stack tight">
          <svelte:element this={heading} class="day muted">{dayTitle(startOfDay(group.day))}</svelte:element>
          {@render panel(group.cards)}
        </div>
      {/each}
    {/if}
    {#if next}<button class="btn older" onclick={showOlder} {@attach loadWhenNear}>{t('older')}</button>{/if}
  </div>
</div>

<style>
  .news {
    position: sticky;
    z-index: 4;
    top: calc(var(--header) + var(--s5));
    display: flex;
    justify-content: center;
    height: 0;
  }
  .news .btn {
    border-radius: 14px;
    box-shadow: var(--shadow-lg);
    translate: 0 -14px;
  }
  .day {
    font-size: var(--text-sm);
    font-weight: 520;
  }
  .day::first-letter {
    text-transform: uppercase;
  }
  .older {
    justify-self: center;
  }
</style>
