<script lang="ts">
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import Inbox from '@lucide/svelte/icons/inbox';
  import { t as feed } from '../feed/feed.messages';
  import Learned from '../lessons/Learned.svelte';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { parts } from '../lib/features';
  import { href } from '../lib/router.svelte';
  import OpenTasks from '../tasks/OpenTasks.svelte';
  import TaskFeed from '../tasks/TaskFeed.svelte';
  import Banner from '../ui/Banner.svelte';
  import Empty from '../ui/Empty.svelte';
  import Lazy from '../ui/Lazy.svelte';
  import Missing from '../ui/Missing.svelte';
  import Skeleton from '../ui/Skeleton.svelte';
  import Title from '../ui/Title.svelte';
  import { togglePause } from './actions';
  import ExcludedHistory from './ExcludedHistory.svelte';
  import { t } from './project.messages';
  import ProjectHeader from './ProjectHeader.svelte';
  import Worktrees from './Worktrees.svelte';

  let { id }: { id: string } = $props();
  const project = $derived(app.overview?.projects.find((candidate) => candidate.id === id));
  const above = parts('projectSections').filter(({ order }) => order < 100);
  const below = parts('projectSections').filter(({ order }) => order >= 100);
</script>

{#if !app.overview}
  <Skeleton rows={4} />
{:else if !project}
  <Title text={common('notFound')} />
  <Missing text={t('gone')} />
{:else}
  <ProjectHeader {project} settings={app.overview.settings} />
  {#if project.paused}
    <Banner icon={CirclePause} text={t(`pausedBy_${project.pausedBy ?? 'user'}`)}>
      {#if project.pausedBy === 'exclude'}
        <a class="btn" href={href(['settings', 'privacy'])}>{t('exclusions')}</a>
      {:else if app.writable}
        <button class="btn" onclick={() => togglePause(project)}>{common('resume')}</button>
      {/if}
    </Banner>
  {/if}
  <ExcludedHistory projects={[project]} />
  {#if project.pausedBy !== 'exclude'}<Learned project={id} />{/if}
  <OpenTasks project={id} />
  <Worktrees {project} />
  {#each above as { load } (load)}<Lazy {load} props={{ project }} />{/each}
  <TaskFeed project={id} endless={below.length === 0}>
    {#snippet title()}<h2>{feed('activity')}</h2>{/snippet}
    {#snippet empty()}
      {#if project.pausedBy === 'exclude'}
        <Empty icon={Inbox} title={t('hidden')} text={t('pausedBy_exclude')} />
      {:else}
        <Empty icon={Inbox} title={t('empty')} text={t('emptyHelp')} />
      {/if}
    {/snippet}
  </TaskFeed>
  {#each below as { load } (load)}<Lazy {load} props={{ project }} />{/each}
{/if}

<style>
  h2 {
    font-size: 15px;
  }
</style>
