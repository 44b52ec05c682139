apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: gadgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Gadget, plural: gadgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations: [{ rule: "!self.metadata.name.contains('.')" }]
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - { rule: self.least <= self.most, message: least must not pass most, fieldPath: .least }
                - rule: "self.mode != 'Remote' || has(self.url)"
                  messageExpression: "'the mode ' + self.mode + ' needs a url'"
                - { rule: "!has(self.ports) || self.ports.size() == 0 || has(self.ports[0].name)" }
                - { rule: "self.?__namespace__.orValue('') != 'other' && self.?log__dash__level.orValue(0) < 100" }
                - { rule: "!has(self.zones) || sets.contains(['a', 'b', 'other', '80'], self.zones)" }
                - { rule: has(self.class) == has(oldSelf.class), message: class cannot be added or removed }
              properties:
                least: { type: integer, default: 1 }
                most: { type: integer, default: 3 }
                share: { type: number, x-kubernetes-validations: [{ rule: self * 2.0 <= 4.0 }] }
                mode: { type: string, maxLength: 300, default: Remote }
                namespace: { type: string, maxLength: 300 }
                log-level: { type: integer }
                class:
                  type: string
                  maxLength: 300
                  x-kubernetes-validations: [{ rule: self == oldSelf, message: class is immutable }]
                generation:
                  type: integer
                  x-kubernetes-validations:
                    - { rule: "oldSelf.hasValue() ? self >= oldSelf.value() : self < 100", optionalOldSelf: true }
                url:
                  type: string
                  maxLength: 300
                  x-kubernetes-validations: [{ rule: "isURL(self) && url(self).getScheme() in ['https', '']" }]
                address: { type: string, maxLength: 300, x-kubernetes-validations: [{ rule: isIP(self) || isCIDR(self) }] }
                code:
                  type: string
                  maxLength: 300
                  x-kubernetes-validations: [{ rule: "self.matches('(?i)^[[:alpha:]]+\\\\z')" }]
                timeout:
                  type: string
                  maxLength: 300
                  x-kubernetes-validations: [{ rule: "duration(self) < duration('1h') && duration(self) >= duration('0')" }]
                storage:
                  type: string
                  maxLength: 300
                  x-kubernetes-validations:
                    - { rule: "quantity(self).isGreaterThan(quantity('0'))" }
                    - { rule: "!quantity(self).isLessThan(quantity(oldSelf))", message: storage cannot shrink }
                surge:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations: [{ rule: "type(self) == int ? self >= 0 : self.endsWith('%')" }]
                zones:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: set
                  items: { type: string, maxLength: 300 }
                  x-kubernetes-validations: [{ rule: self == oldSelf }]
                weights:
                  type: object
                  maxProperties: 8
                  additionalProperties: { type: integer }
                  x-kubernetes-validations: [{ rule: "self.map(key, self[key]).sum() <= 100" }]
                ports:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  x-kubernetes-validations:
                    - rule: "self.all(a, !has(a.name) || self.exists_one(b, has(b.name) && a.name == b.name))"
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: { type: integer }
                      protocol: { type: string, maxLength: 300, default: TCP }
                      name: { type: string, maxLength: 300, x-kubernetes-validations: [{ rule: self == oldSelf }] }
