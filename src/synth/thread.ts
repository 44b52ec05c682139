// The entry of each thread that `Threads` starts.

import { workerData, type MessagePort } from 'node:worker_threads';
import { programTask } from '../base/programs';
import { serve } from '../base/threads';
import { specTask } from '../sources/helm/chart/specs';
import { stageTask } from '../sources/helm/chart/stage';
import { jobTask } from '../sources/helm/run-job';
import { downloadTask } from '../sources/helm/source/download';

serve(workerData as MessagePort, [programTask, downloadTask, stageTask, specTask, jobTask]);
