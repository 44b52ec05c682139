apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - { name: v1beta1, served: false, storage: false, schema: { openAPIV3Schema: { type: object } } }
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              description: What the widget is like.
              required: [size, colour]
              properties:
                size: { type: integer, format: int32, minimum: 1, maximum: 10 }
                ratio: { type: number, minimum: 0, exclusiveMinimum: true }
                colour: { type: string, enum: [red, green], default: green }
                code: { type: string, pattern: '^([a-z]+-?)+[0-9]*$', maxLength: 100 }
                port: { x-kubernetes-int-or-string: true }
                until: { type: string, format: date-time, nullable: true }
                tags: { type: array, x-kubernetes-list-type: set, minItems: 1, maxItems: 3, items: { type: string, minLength: 1 } }
                parts:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: { type: object, required: [name], properties: { name: { type: string }, count: { type: integer } } }
                notes: { type: object, additionalProperties: { type: string } }
                extra: { type: object, x-kubernetes-preserve-unknown-fields: true }
                source:
                  type: object
                  oneOf: [{ required: [url] }, { required: [path] }]
                  properties: { url: { type: string }, path: { type: string } }
