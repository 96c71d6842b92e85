// The file that was last chosen, with its options. It outlives the form, so that a job that failed
// for want of an option can be sent again without starting over.

export const draft = { file: null, kind: "forecasts", options: {}, jobId: null };
