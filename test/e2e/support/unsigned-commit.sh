#!/bin/sh
# Stands in for the script of Argo CD's image that describes a commit's signature. The tests sign nothing.
