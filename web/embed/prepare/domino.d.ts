// The package declares its types under an earlier name.
declare module "@mixmark-io/domino" {
  export function createDocument(html: string): Document;
}
