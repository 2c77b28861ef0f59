// Puts the bit reader of the npm package fortnite-replay-parser behind the adapter protocol.

import { Buffer } from "node:buffer";
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

import Replay from "fortnite-replay-parser/src/Classes/Replay.js";

function open({ hex, offset, bits, net_version }) {
  const replay = new Replay(Buffer.from(hex, "hex"));
  replay.header = { EngineNetworkVersion: net_version };
  replay.goTo(offset);
  if (bits !== undefined) replay.lastBit = offset + bits;
  return replay;
}

function floatBits(real, bytes) {
  const buffer = Buffer.alloc(bytes);
  if (bytes === 4) buffer.writeFloatBE(real);
  else buffer.writeDoubleBE(real);
  return `0x${buffer.toString("hex")}`;
}

// At a scale of 1 the package gives the wire's integers. It does not say which form it met, so
// where it takes the ue5 path, a second reader looks at the same seven bits.
function readVector(replay, request) {
  const { x, y, z } = replay.readPackedVector(1, request.args[1]);
  const xyz = [x, y, z];
  if (request.net_version < 23) return { scaled: xyz };
  const header = open(request).readSerializedInt(128);
  const [width, mode] = [header & 63, header >> 6];
  if (width > 0) return mode ? { scaled: xyz } : { unscaled: xyz };
  const raw = xyz.map((real) => floatBits(real, mode ? 8 : 4));
  return mode ? { float64: raw } : { float32: raw };
}

function readRotator(replay, { args: [bits] }) {
  const { pitch, yaw, roll } = bits === 8 ? replay.readRotation() : replay.readRotationShort();
  return [pitch, yaw, roll].map((degrees) => (degrees * 2 ** bits) / 360);
}

const READERS = {
  BoundedInt: (replay, { args: [max] }) => replay.readSerializedInt(max),
  PackedInt: (replay) => replay.readIntPacked(),
  PackedVector: readVector,
  Rotator: readRotator,
};

// Most of the package's reads do not look at the end of the bits, so the length is checked here.
function decode(request) {
  const replay = open(request);
  const value = READERS[request.type](replay, request);
  const [left, padding] = [replay.getBitsLeft(), request.bits === undefined ? 7 : 0];
  if (replay.isError || left < 0 || left > padding) return { error: "refused" };
  return { value, bits: replay.offset - request.offset };
}

function answer(request) {
  if (request.op === "hello") {
    return {
      protocol: 1,
      name: "fortnite-replay-parser 1.4.8",
      operations: ["decode"],
      types: Object.keys(READERS),
      fault_kinds: false,
    };
  }
  if (request.op !== "decode" || !Object.hasOwn(READERS, request.type)) {
    return { unsupported: "the package has no such thing" };
  }
  if (request.type === "Rotator" && ![8, 16].includes(request.args[0])) {
    return { unsupported: "only 8 and 16 bits" };
  }
  return decode(request);
}

for await (const line of createInterface({ input: stdin })) {
  const request = JSON.parse(line);
  stdout.write(`${JSON.stringify({ id: request.id, ...answer(request) })}\n`);
}
