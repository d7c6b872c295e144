import { connect, queue } from './kafka.js';

// An id names one failure, here the place of the record that failed. Ada's next mail gets another.
const id = process.argv[2] ?? 'signups:0:17';
const { producer } = connect('submit');
await producer.connect();
await producer.send({
  topic: 'reprise.jobs',
  messages: [{
    value: JSON.stringify({ to: 'ada@example.com' }),
    headers: {
      'reprise-queue': queue,
      'reprise-type': 'send',
      'reprise-id': id,
      'reprise-backoff': '1s',
      'reprise-error': 'smtp-421',
    },
  }],
});
await producer.disconnect();
console.log(`Submitted ${id}`);
