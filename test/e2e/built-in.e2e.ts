import { describeWith } from '../support/programs';
import { lifeCycle } from './support/life-cycle';
import { WORLD_PROGRAMS } from './support/world';

describeWith(WORLD_PROGRAMS, 'the built-in install', () => lifeCycle());
