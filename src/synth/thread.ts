// The entry of each thread that `Threads` starts.

import { workerData, type MessagePort } from 'node:worker_threads';
import { programTask } from '../base/programs';
import { serve } from '../base/threads';

serve(workerData as MessagePort, [programTask]);
