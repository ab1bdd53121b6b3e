<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import CircleMinus from '@lucide/svelte/icons/circle-minus';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import type { TaskStatus } from '../lib/types';
  import { t } from './tasks.messages';

  let { status }: { status: TaskStatus } = $props();
  const LOOKS = {
    working: { Glyph: LoaderCircle, tone: 'accent' },
    stopped: { Glyph: CirclePause, tone: 'warn' },
    open: { Glyph: CircleDot, tone: 'accent' },
    landed: { Glyph: CircleCheck, tone: 'ok' },
    reverted: { Glyph: Undo2, tone: 'warn' },
    closed: { Glyph: CircleMinus, tone: '' },
  };
  const { Glyph, tone } = $derived(LOOKS[status]);
</script>

<span class={['badge', tone]} title={t(`${status}Help`)}>
  <Glyph size={11} strokeWidth={2.4} class={{ spin: status === 'working' }} />{t(status)}
</span>

<style>
  span {
    flex: none;
  }
</style>
