// uPlot wants all series over one list of x. Its own `join` would merge repeated x, which numeric
// data may have.

/** `[x, ...ys]` for series whose own `x` ascend. A series is undefined where it has no point. */
export function align(series) {
  const lists = [...new Set(series.map((each) => each.x))];
  const places = lists.map(() => []); // for each list, where its points went
  const merged = [];
  for (;;) {
    const heads = lists.map((list, i) => list[places[i].length] ?? Infinity);
    const next = Math.min(...heads);
    if (next === Infinity) break;
    heads.forEach((head, i) => head === next && places[i].push(merged.length));
    merged.push(next);
  }
  const spread = ({ x, y }) => {
    const values = new Array(merged.length).fill(undefined);
    places[lists.indexOf(x)].forEach((place, i) => (values[place] = y[i]));
    return values;
  };
  return [merged, ...series.map(spread)];
}
