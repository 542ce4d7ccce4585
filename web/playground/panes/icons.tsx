const paths = {
  folder: "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.5H13a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
  book: "M8 4.5C6.5 3.2 4 3 2 3.5v9c2-.5 4.5-.3 6 1 1.5-1.3 4-1.5 6-1v-9c-2-.5-4.5-.3-6 1zv9",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zv12M8 5h4.5M8 8h6M8 11h4.5",
  play: "M4.5 3v10l8-5z",
  refresh: "M13 8a5 5 0 1 1-1.6-3.7L13 6M13 2.5V6H9.5",
  undo: "M5.5 3.5l-3 3 3 3M2.5 6.5H10a3.2 3.2 0 0 1 0 6.5H7",
  options: "M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3.5v3M5.5 9.5v3",
  pencil: "M3 13l.6-2.8 7.2-7.2a1.5 1.5 0 0 1 2.2 2.2l-7.2 7.2zM9.8 4l2.2 2.2",
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  compare:
    "M4 5.5v8M12 10.5V6a2 2 0 0 0-2-2H7.5M9.5 2l-2 2 2 2M4 2a1.7 1.7 0 1 0 0 3.4A1.7 1.7 0 0 0 4 2zM12 10.6a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4z",
  back: "M7 3.5 2.5 8 7 12.5M2.5 8h11",
};

export function Icon({ name }: { name: keyof typeof paths }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
