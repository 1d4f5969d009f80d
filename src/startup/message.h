// Objective-C messages as calls. A message names its method only by a selector, but at start-up the
// receiver is nearly always a class or its shared instance, and so tells which object to look in.
#ifndef REGAUDIT_STARTUP_MESSAGE_H
#define REGAUDIT_STARTUP_MESSAGE_H

#include "startup/walk.h"

typedef struct Message {
  Callee *callee;        // the method, or the callee as it was
  bool returns_receiver; // it does nothing else of interest
} Message;

// For a method that is found, the selector is taken out of the arguments: it is no name.
Message message_resolve(Walk *walk, Thread *thread, Callee *callee);

#endif
