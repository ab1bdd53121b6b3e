export interface Question {
  title: string;
  body: string;
  /** Exactly what will happen, one point a line. */
  points?: string[];
  /** Something more that may be done with it. It starts unticked. Once ticked, its points replace the others. */
  option?: { label: string; help: string; points?: string[]; onchange: (ticked: boolean) => void };
  action: string;
}

type ToastKind = 'done' | 'warning' | 'error';

export const notices = $state<{
  toast?: { text: string; kind: ToastKind; detail?: string };
  question?: Question & { answer: (yes: boolean) => void };
}>({});

let timer: ReturnType<typeof setTimeout>;

export function toast(text: string, kind: ToastKind = 'done', detail?: string): void {
  notices.toast = { text, kind, detail };
  clearTimeout(timer);
  timer = setTimeout(() => (notices.toast = undefined), kind === 'done' ? 3000 : 8000);
}

/** Asks before something that cannot be undone. */
export function confirm(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    notices.question = {
      ...question,
      answer: (yes) => {
        notices.question = undefined;
        resolve(yes);
      },
    };
  });
}
