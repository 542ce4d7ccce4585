/** Is told what share of the engine has arrived, from 0 to 1, in steps of a hundredth. */
export type OnProgress = (share: number) => void;

/**
 * Reads the engine's download to its end. A body gives the bytes that were decompressed, and Content-Length counts
 * those that were sent, so the header cannot be the total.
 */
export async function followDownload({ body }: Response, onProgress: OnProgress): Promise<void> {
  const reader = body?.getReader();
  let [received, told] = [0, 0];
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    received += part.value.length;
    const percent = Math.min(99, Math.floor((100 * received) / ENGINE_BYTES));
    if (percent > told) onProgress(percent / 100);
    told = percent;
  }
  onProgress(1);
}

/** Keeps the share that has arrived in `shown` for as long as `load` runs. The count of a download may go on after that. */
export async function showingProgress<T>(
  shown: { value: number | undefined },
  load: (onProgress: OnProgress) => Promise<T>,
): Promise<T> {
  let isOver = false;
  shown.value = 0;
  try {
    return await load((share) => {
      if (!isOver) shown.value = share;
    });
  } finally {
    isOver = true;
    shown.value = undefined;
  }
}
