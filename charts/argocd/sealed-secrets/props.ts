import { props } from 'argosmith/kit';
import * as v from 'valibot';

export const sealedSecrets = v.union([
  v.boolean(),
  props({
    /** A file with the certificate of a controller that runs already, as `kubeseal --fetch-cert` prints it. */
    certificate: v.pipe(v.string(), v.nonEmpty('give a path')),
  }),
  props({
    /** A mirror of the controller's image. */
    image: v.pipe(v.string(), v.regex(/^\w[\w./:@-]*$/, "use an image's name, such as 'example.com/sealed:1'")),
  }),
]);

export type SealedSecrets = v.InferOutput<typeof sealedSecrets>;
