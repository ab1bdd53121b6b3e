<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon } from '../lib/features';

  interface Props {
    icon: Icon;
    text: string;
    /** It tells of something, and warns of nothing. */
    news?: boolean;
    children?: Snippet;
  }
  let { icon: Glyph, text, news = false, children }: Props = $props();
</script>

<div class={['banner row wrap', { news }]}>
  <Glyph size={15} />
  <p class="grow sentence">{text}</p>
  {@render children?.()}
</div>

<style>
  .banner {
    min-height: 40px;
    padding: 6px 6px 6px var(--s3);
    border-radius: var(--radius-lg);
    background: var(--warn-soft);
    color: var(--warn);
  }
  .news {
    background: var(--accent-soft);
    color: var(--accent-text);
  }
  /* In a narrow window the buttons go under the text. */
  p {
    flex-basis: 200px;
  }
  .banner :global(.btn) {
    color: var(--text);
  }
</style>
