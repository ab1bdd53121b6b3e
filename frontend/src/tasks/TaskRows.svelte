<!-- A short list of tasks under a title. With no tasks, it is not there. -->
<script lang="ts">
  import { api, type Query } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { keepingPlace } from '../lib/place';
  import { resource } from '../lib/resource.svelte';
  import type { Task, Tasks } from '../lib/types';
  import TaskRow from './TaskRow.svelte';
  import { t } from './tasks.messages';

  let { title, query }: { title: string; query: Query } = $props();

  const FIRST = 5;
  const LARGEST_PAGE = 200;
  const page = resource(() => api.get<Tasks>('/tasks', { ...query, limit: LARGEST_PAGE }));
  let tasks = $state.raw<Task[]>([]);
  let whole = $state(false);
  const shown = $derived(whole ? tasks : tasks.slice(0, FIRST));

  const rank = ({ status }: Task): number => (status === 'working' ? 0 : 1);

  // The list stands above the cards, so a change in its height would move whoever is reading them.
  $effect(() => {
    const loaded = page.missing ? [] : (page.value?.tasks ?? []);
    const fresh = loaded.filter(({ idle }) => !idle).sort((a, b) => rank(a) - rank(b));
    const show = (): void => void (tasks = fresh);
    queueMicrotask(() => (scrollY > 0 ? keepingPlace(show) : show()));
  });
</script>

<!-- The cards below say so when the project is gone. -->
{#if page.error && !page.missing && app.connection === 'online'}
  <p class="error sentence">{page.error}</p>
{:else if tasks.length}
  <section class="stack tight" aria-label={title}>
    <h2 class="muted">{title}</h2>
    <ul class="panel divided">
      {#each shown as task (task.id)}<TaskRow {task} />{/each}
    </ul>
    {#if shown.length < tasks.length}
      <button class="btn quiet" onclick={() => (whole = true)}>{t('moreTasks', { n: tasks.length - FIRST })}</button>
    {/if}
  </section>
{/if}

<style>
  h2 {
    font-size: var(--text-sm);
    font-weight: 520;
  }
  button {
    justify-self: center;
  }
</style>
