package io.mirroredqueue.kubectl.importing;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A policy as its file has it, under the field names of a definitions export. */
public record Found(int line, ObjectNode fields, boolean operatorPolicy) {}
