// The kinds of job: what each is called, what it does, and the module that shows its results.

export const KINDS = {
  forecasts: {
    name: "Forecast",
    purpose: "What each series will do next, with intervals",
    view: () => import("./views/forecast/forecast.js"),
  },
  backtests: {
    name: "Backtest",
    purpose: "How well the models would have forecast the past",
    view: () => import("./views/backtest.js"),
  },
  intensities: {
    name: "User rates",
    purpose: "How active each user is over time",
    view: () => import("./views/users/rates.js"),
  },
  clusterings: {
    name: "Clusters",
    purpose: "Which users or series behave alike",
    view: () => import("./views/clusters/clusters.js"),
  },
};

export function jobTitle(job) {
  return job.name ?? `${KINDS[job.kind].name} ${job.id.slice(-6)}`;
}

export function isActive(job) {
  return job.status === "pending" || job.status === "running";
}
