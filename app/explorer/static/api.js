// Calls to the JSON API.

export function url(path, parameters) {
  return `${path}?${new URLSearchParams(parameters)}`;
}

/** A function that asks a route. It gives null for an answer that a later question has overtaken. */
export function asker(path) {
  let asked = 0;
  return async (parameters) => {
    const turn = ++asked;
    const response = await fetch(url(path, parameters));
    const answer = await response.json();
    if (turn !== asked) return null;
    if (!response.ok) throw new Error(answer.error);
    return answer;
  };
}
