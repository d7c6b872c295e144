import { setTimeout as sleep } from 'node:timers/promises';
import { connect, queue } from './kafka.js';

const SLOTS = 8;
const MAX_PASSED_RESULT = 512 * 1024;
const name = `node-${process.pid}`;
const topics = ['fast', 'medium', 'slow'].map((tier) => `reprise.retry.${queue}.${tier}`);

// A handler succeeds by returning text or nothing. The signal aborts when the attempt times out.
const handlers = new Map([
  ['send', async (value, job, signal) => {
    if (job.attempt < 3) throw Object.assign(new Error('Try again later'), { code: 'smtp-421' });
    await sleep(50, null, { signal });
    return `Sent to ${JSON.parse(value).to}`;
  }],
]);

// Found by name, since a tracer may add headers after it. KafkaJS gathers the values of a
// repeated header, of which the scheduler's is the last.
function dispatchOf(message) {
  try {
    const job = JSON.parse([message.headers['reprise-dispatch']].flat().at(-1));
    return job.v === 1 && typeof job.ticket === 'string' ? job : null;
  } catch {
    return null;
  }
}

async function run(job, value) {
  const handler = handlers.get(job.type);
  if (!handler) return { outcome: 'unhandled' };
  while (Date.now() < job.dueAt) await sleep(job.dueAt - Date.now());
  if (Date.now() > (job.deadline ?? Infinity)) return { outcome: 'returned' };

  const startedAt = Date.now();
  const ended = new AbortController();
  const timeout = sleep(Math.min(job.timeoutMs, 2 ** 31 - 1), null, { signal: ended.signal })
    .then(() => { throw Object.assign(new Error('The attempt took too long'), { code: 'timeout' }); });
  try {
    const result = Buffer.from(await Promise.race([handler(value, job, ended.signal), timeout]) ?? '');
    if (job.passResult && result.length > MAX_PASSED_RESULT) {
      return { outcome: 'failed', error: { name: 'result-too-large', retry: 'never' } };
    }
    const sent = job.passResult ? result : result.subarray(0, 4096);
    return { outcome: 'succeeded', startedAt, endedAt: Date.now(), result: sent.toString('base64') };
  } catch (thrown) {
    const error = {
      name: String(thrown?.code ?? thrown?.name ?? 'Error'),
      message: String(thrown?.message ?? thrown).slice(0, 2000),
    };
    return { outcome: 'failed', startedAt, endedAt: Date.now(), error };
  } finally {
    ended.abort();
  }
}

const { kafka, producer } = connect(`${name}-slots-${SLOTS}`);
const consumer = kafka.consumer({
  groupId: `reprise.worker.${queue}`,
  allowAutoTopicCreation: false,
  sessionTimeout: 10_000,
  maxWaitTimeInMs: 200,
});
await producer.connect();
await consumer.connect();

// The topics come into being with the queue's first job.
for (let subscribed = false; !subscribed;) {
  try {
    await consumer.subscribe({ topics, fromBeginning: true });
    subscribed = true;
  } catch (error) {
    console.log(`Waiting for the queue's topics: ${error.message}`);
    await sleep(2000);
  }
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => consumer.disconnect().then(() => producer.disconnect()));
}

// One record at a time in each partition, and a commit only after its outcome is acknowledged.
await consumer.run({
  autoCommit: false,
  partitionsConsumedConcurrently: SLOTS,
  async eachMessage({ topic, partition, message, heartbeat }) {
    const job = dispatchOf(message);
    if (job) {
      const alive = setInterval(() => heartbeat().catch(() => {}), 1000);
      const outcome = await run(job, message.value).finally(() => clearInterval(alive));
      await producer.send({
        topic: 'reprise.outcomes',
        messages: [{ key: job.ticket, value: JSON.stringify({ v: 1, worker: name, ...outcome }) }],
      });
      console.log(`${job.id}: attempt ${job.attempt} ${outcome.outcome}`);
    }
    await consumer.commitOffsets([{ topic, partition, offset: String(BigInt(message.offset) + 1n) }]);
  },
});
