# The group of people who may edit the namespace.
group: ''
pods: 10
