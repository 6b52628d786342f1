const jobs = [];

export function enqueue(job) {
  jobs.push({ ...job, attempts: 0 });
}

// Synchronous, so that no two callers can take the same job.
export function take() {
  return jobs.shift();
}

export function retry(job) {
  if (job.attempts < 3) jobs.push({ ...job, attempts: job.attempts + 1 });
}
