// A browser that blocks site data throws on any use of localStorage. A choice then lasts until the next page load.

export function recall(name: string): string | null {
  try {
    return localStorage.getItem(`spanfold.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string): void {
  try {
    localStorage.setItem(`spanfold.${name}`, value);
  } catch {
    // See above.
  }
}
