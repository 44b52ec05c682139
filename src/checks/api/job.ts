import { Field } from '../field';
import { containersOf, podOf } from '../references/pods';
import { matchesSelector } from '../references/selectors';
import type { ApiRule } from '../rule';
import {
  among,
  at,
  exactlyOne,
  filled,
  forbids,
  format,
  has,
  is,
  isNot,
  needs,
  pattern,
  refuse,
  when,
} from './constraints';
import { isSchedule, isTimeZone } from './cron';
import { notNegative, qualifiedName } from './formats';
import { MISMATCH, MISMATCH_FIX } from './workload';

function namesNoContainer(name: Field): boolean {
  const pod = podOf(Field.of(name.resource));
  return pod !== undefined && !containersOf(pod).some((container) => container.get('name').value === name.value);
}

/** Jobs and CronJobs. */
export const invalidJob: ApiRule = {
  name: 'invalid-job',
  types: {
    Job: [
      needs('spec'),
      when(
        is('spec.completionMode', 'Indexed'),
        at(
          'metadata.name',
          pattern(
            /^[^.]{0,61}$/,
            'use at most 61 characters and no dot, as the name starts the host names of its pods',
          ),
        ),
      ),
      when(
        (job) => job.get('spec.manualSelector').value !== true,
        at('metadata.name', pattern(/^.{0,63}$/, 'use at most 63 characters, as the name becomes a label of its pods')),
        refuse(
          (job) => job.get('spec.selector.matchLabels').keys.some((key) => !key.endsWith('job-name')),
          'spec.selector',
          'is not the one that Kubernetes generates',
          'remove it, or set manualSelector: true',
        ),
      ),
      when(
        (job) => job.get('spec.manualSelector').value === true,
        needs('spec.selector', 'manualSelector needs it'),
        at(
          'spec',
          refuse(
            (spec) => !matchesSelector(spec.get('selector'), spec.get('template.metadata.labels')),
            'selector',
            MISMATCH,
            MISMATCH_FIX,
          ),
        ),
      ),
    ],
    JobSpec: [
      at(
        'parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished backoffLimitPerIndex maxFailedIndexes',
        notNegative,
      ),
      at(
        'template.spec',
        needs('restartPolicy', 'use Never or OnFailure; the default, Always, is not allowed in a Job'),
        at('restartPolicy', among('Never', 'OnFailure')),
      ),
      at('completionMode podReplacementPolicy', filled),
      when(
        (spec) =>
          is('completionMode', 'Indexed')(spec) &&
          (spec.get('parallelism').isSet || spec.resource.object.kind !== 'Job'),
        needs('completions', 'an Indexed Job needs it'),
      ),
      when(
        isNot('completionMode', 'Indexed'),
        at(
          'backoffLimitPerIndex maxFailedIndexes successPolicy',
          refuse(() => true, '', 'needs completionMode: Indexed', 'set that, or remove it'),
        ),
      ),
      when(has('maxFailedIndexes'), needs('backoffLimitPerIndex', 'maxFailedIndexes needs it')),
      at(
        'podFailurePolicy.rules[].onExitCodes.containerName',
        refuse(namesNoContainer, '', 'names no container of the pod', 'correct or remove it'),
      ),
      when(
        has('podFailurePolicy'),
        at('template.spec.restartPolicy', among('Never')),
        at('podReplacementPolicy', among('Failed')),
      ),
    ],
    PodFailurePolicyRule: [
      exactlyOne('onExitCodes onPodConditions'),
      at('onPodConditions[]', at('type', qualifiedName), at('status', among('True', 'False', 'Unknown'))),
    ],
    PodFailurePolicyOnExitCodesRequirement: [
      at(
        'values',
        refuse(
          ({ items }) => items.some((item, index) => item.number <= items[index - 1]?.number),
          '',
          'are not in rising order',
          'sort them, and list each once',
        ),
      ),
      refuse(
        (codes) => is('operator', 'In')(codes) && codes.get('values').items.some(({ value }) => value === 0),
        'values',
        'hold 0, which is not a failure',
        'remove it',
      ),
    ],
    CronJob: [needs('spec')],
    CronJobSpec: [
      at(
        'schedule',
        pattern(/^(?!.*TZ)/s, 'put the time zone into timeZone'),
        format(
          isSchedule,
          'use five fields (minute, hour, day, month, weekday 0 to 6), such as "0 3 * * *", or a name such as @hourly',
        ),
      ),
      at('timeZone', filled, format(isTimeZone, 'use a name such as Europe/Berlin or Etc/UTC')),
      at('startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit', notNegative),
      needs('jobTemplate.spec'),
      forbids('jobTemplate.spec.selector', 'in a CronJob'),
      refuse(
        (spec) => spec.get('jobTemplate.spec.manualSelector').value === true,
        'jobTemplate.spec.manualSelector',
        'is not allowed in a CronJob',
        'remove it',
      ),
    ],
  },
};
