add_layer(presburger MLIR ABOVE term SOURCES System.cpp)
