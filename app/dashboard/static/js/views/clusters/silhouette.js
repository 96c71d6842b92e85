// How distinct the clusters were, for each number of them that was tried.

import { dots, line } from "../../charts/layers.js";
import { chartCard } from "../../charts/panel.js";
import { count } from "../../format.js";

const MEANING =
  "The silhouette is higher when members are nearer to their own cluster than to the next";
const WHY_FEWER = "Where it is about as high, fewer clusters are preferred";

export function silhouetteCard({ silhouettes, k }) {
  const tried = Object.keys(silhouettes).map(Number); // whole-number keys come in ascending order
  const scores = Object.values(silhouettes);
  const silent = (layer) => ({ ...layer, text: null });
  return chartCard({
    title: "How many clusters?",
    about: silhouettes[k] < Math.max(...scores) ? `${MEANING}. ${WHY_FEWER}` : MEANING,
    size: "medium",
    nameX: (each) => count(each, "cluster"),
    x: { title: "Number of clusters", whole: true, range: [tried[0] - 0.5, tried.at(-1) + 0.5] },
    layers: [
      silent(dots("Chosen", [k], [silhouettes[k]], { tone: "alert", size: 14, ring: true })),
      silent(dots(null, tried, scores, { tone: "accent", size: 6 })),
      line("Silhouette", tried, scores),
    ],
  });
}
