// Small applications on IBM's binding for Node. Usage: node programs.js PROGRAM ARGUMENT...
"use strict";
const mq = require("ibmmq");
const { MQC } = mq;

const make = (Structure, fields) => Object.assign(new Structure(), fields);
const open = (connection, name, options) => mq.OpenPromise(connection, make(mq.MQOD, { ObjectName: name }), options);
const waiting = (fields) =>
  make(mq.MQGMO, {
    Options: MQC.MQGMO_WAIT | MQC.MQGMO_CONVERT | MQC.MQGMO_NO_SYNCPOINT,
    MatchOptions: MQC.MQMO_NONE,
    WaitInterval: 30000,
    ...fields,
  });
const putting = () => make(mq.MQPMO, { Options: MQC.MQPMO_NO_SYNCPOINT | MQC.MQPMO_NEW_MSG_ID });

function receive(queue, descriptor = new mq.MQMD(), options = waiting()) {
  const buffer = Buffer.alloc(1000);
  return buffer.toString("utf8", 0, mq.GetSync(queue, descriptor, options, buffer));
}

const programs = {
  async put(connection, name, ...texts) {
    const queue = await open(connection, name, MQC.MQOO_OUTPUT);
    for (const text of texts) await mq.PutPromise(queue, new mq.MQMD(), putting(), text);
    await mq.ClosePromise(queue, MQC.MQCO_NONE);
  },

  async get(connection, name) {
    console.log(receive(await open(connection, name, MQC.MQOO_INPUT_AS_Q_DEF)));
  },

  // Prints each message until one says "end".
  async consume(connection, name) {
    const queue = await open(connection, name, MQC.MQOO_INPUT_AS_Q_DEF);
    await new Promise((resolve, reject) => {
      mq.Get(queue, new mq.MQMD(), waiting(), (error, _queue, _options, _descriptor, body) => {
        if (error) reject(error);
        else if (body.toString() === "end") resolve();
        else console.log(body.toString());
      });
      mq.Ctl(connection, MQC.MQOP_START);
    });
    mq.GetDone(queue);
  },

  // Publishes, and prints what a subscription of its own receives.
  async publish(connection, topic, text) {
    const Options = MQC.MQSO_CREATE | MQC.MQSO_NON_DURABLE | MQC.MQSO_MANAGED;
    const { hObj } = await mq.SubPromise(connection, null, make(mq.MQSD, { ObjectString: topic, Options }));
    const target = make(mq.MQOD, { ObjectType: MQC.MQOT_TOPIC, ObjectString: topic });
    await mq.Put1Promise(connection, target, new mq.MQMD(), putting(), text);
    console.log(receive(hObj));
  },

  async request(connection, name, text) {
    const model = make(mq.MQOD, { ObjectName: "SYSTEM.DEFAULT.MODEL.QUEUE", DynamicQName: "REPLY.*" });
    const replies = await mq.OpenPromise(connection, model, MQC.MQOO_INPUT_EXCLUSIVE);
    const request = make(mq.MQMD, { MsgType: MQC.MQMT_REQUEST, ReplyToQ: model.ObjectName });
    await mq.Put1Promise(connection, make(mq.MQOD, { ObjectName: name }), request, putting(), text);
    const wanted = make(mq.MQMD, { CorrelId: request.MsgId });
    console.log(receive(replies, wanted, waiting({ MatchOptions: MQC.MQMO_MATCH_CORREL_ID })));
  },

  // Answers one request in upper case.
  async reply(connection, name) {
    const request = new mq.MQMD();
    const text = receive(await open(connection, name, MQC.MQOO_INPUT_AS_Q_DEF), request);
    const target = make(mq.MQOD, { ObjectName: request.ReplyToQ, ObjectQMgrName: request.ReplyToQMgr });
    const reply = make(mq.MQMD, { MsgType: MQC.MQMT_REPLY, CorrelId: request.MsgId });
    await mq.Put1Promise(connection, target, reply, putting(), text.toUpperCase());
  },
};

async function main(program, ...words) {
  const options = new mq.MQCNO();
  if (process.env.CONNAME) {
    options.Options |= MQC.MQCNO_CLIENT_BINDING;
    options.ClientConn = make(mq.MQCD, { ConnectionName: process.env.CONNAME, ChannelName: "APP" });
  }
  const connection = await mq.ConnxPromise("QM1", options);
  await programs[program](connection, ...words);
  await mq.DiscPromise(connection);
  process.exit(0); // Once it has had a callback, the binding keeps Node running.
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
