#include "Dialect/TFG/Analysis/CallGroup.h"

#include "Dialect/TFG/Analysis/Calls.h"

using namespace tfgopt;

CallGroup tfgopt::collectCallGroup(tfg::FuncOp first, ModuleAnalysis &module) {
  CallGroup group;
  group.functions.insert(first);
  for (size_t i = 0; i < group.functions.size(); ++i)
    for (Node user : module.getUsers(cast<tfg::FuncOp>(group.functions[i])))
      if (user->getBlock() && group.sites.insert(user.getOperation()))
        for (tfg::FuncOp callee : getCallees(user, *module.getSymbols()))
          group.functions.insert(callee);
  return group;
}
